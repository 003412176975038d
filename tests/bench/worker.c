/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "worker.h"

#include <signal.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include "job.h"

#define MESSAGE_SIZE 16384
#define EXIT_TIMEOUT 5.0

struct BenchWorker {
  GPid pid;
  gint socket; /* one packet is one job or one result */
};

void
bench_child_setup (gpointer unused)
{
  prctl (PR_SET_PDEATHSIG, SIGKILL);
}

static gboolean
is_readable (gint fd, gdouble timeout)
{
  GPollFD poll = { .fd = fd, .events = G_IO_IN };

  return g_poll (&poll, 1, timeout * 1000) > 0;
}

static void
start (BenchWorker *worker)
{
  g_autofree gchar *program = g_file_read_link ("/proc/self/exe", NULL);
  gchar *argv[] = { program, "--worker", NULL };
  g_autoptr (GError) error = NULL;
  gint sockets[2];

  if (socketpair (AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, sockets) != 0)
    g_error ("cannot make a socket pair");
  if (!g_spawn_async_with_fds (NULL, argv, NULL, G_SPAWN_DO_NOT_REAP_CHILD,
          bench_child_setup, NULL, &worker->pid, sockets[1], -1, -1, &error))
    g_error ("cannot start a worker: %s", error->message);
  close (sockets[1]);
  worker->socket = sockets[0];
}

static void
end (BenchWorker *worker, gdouble patience)
{
  if (!worker->pid)
    return;
  shutdown (worker->socket, SHUT_WR);
  if (patience == 0 || !is_readable (worker->socket, patience))
    kill (worker->pid, SIGKILL);
  close (worker->socket);
  waitpid (worker->pid, NULL, 0);
  worker->pid = 0;
}

BenchWorker *
bench_worker_new (void)
{
  return g_new0 (BenchWorker, 1);
}

void
bench_worker_stop (BenchWorker *worker)
{
  end (worker, EXIT_TIMEOUT);
}

void
bench_worker_free (BenchWorker *worker)
{
  bench_worker_stop (worker);
  g_free (worker);
}

void
bench_worker_send (BenchWorker *worker, const gchar *job)
{
  if (!worker->pid)
    start (worker);
  /* A worker that has died shows when its answer is due. */
  send (worker->socket, job, strlen (job), MSG_NOSIGNAL);
}

static gchar *
receive_text (gint socket)
{
  gchar text[MESSAGE_SIZE];
  gssize length = recv (socket, text, sizeof (text), 0);

  return length > 0 ? g_strndup (text, length) : NULL;
}

GstStructure *
bench_worker_receive (BenchWorker *worker, gdouble timeout)
{
  gboolean answered = worker->pid && is_readable (worker->socket, timeout);
  g_autofree gchar *text = answered ? receive_text (worker->socket) : NULL;
  GstStructure *result = text ? gst_structure_from_string (text, NULL) : NULL;

  if (!result) {
    result = gst_structure_new ("failed", "reason", G_TYPE_STRING,
        answered ? "the worker process crashed" : "timed out", NULL);
  }
  /* A failure may have left the device or a driver in a bad state. */
  if (gst_structure_has_name (result, "failed"))
    end (worker, 0);
  return result;
}

gint
bench_worker_serve (void)
{
  for (;;) {
    g_autofree gchar *job = receive_text (STDIN_FILENO);

    if (!job)
      return 0;

    g_autoptr (GstStructure) result = bench_job_run (job);
    g_autofree gchar *text = gst_structure_to_string (result);

    send (STDIN_FILENO, text, strlen (text), MSG_NOSIGNAL);
  }
}
