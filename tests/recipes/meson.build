foreach name : ['recipes', 'migrating', 'redact']
  test(name, find_program(name + '.py'),
    env: test_env, depends: plugin, suite: 'external', timeout: 1200)
endforeach
