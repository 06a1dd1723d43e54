#include "http_server.h"
#include <dlfcn.h>
#include <microhttpd.h>
#include <netinet/in.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <unistd.h>

// The library brings a TLS stack with it, which would slow every start of oplab, so it is loaded when first needed.
#define MHD(name) ((__typeof__(&MHD_##name))dlsym(library, "MHD_" #name))
static void *_Atomic library;

/// How often a pause looks whether the server is stopping.
enum { pause_step_milliseconds = 5 };
/// The length that a stalled reply promises, and the size of the pieces in which it would be sent.
enum { stalled_length = 1 << 16, stalled_piece_size = 1024 };

struct HTTPServer {
    struct MHD_Daemon *daemon;
    HTTPHandler handler;
    _Atomic uint16_t port;
    atomic_bool is_stopping;
};

/// Sleeps, but no longer than the server runs.
static void pause_for(HTTPServer *server, unsigned milliseconds) {
    for (unsigned waited = 0; waited < milliseconds && !server->is_stopping; waited += pause_step_milliseconds)
        usleep(pause_step_milliseconds * 1000);
}

/// Supplies the body of a stalled reply: nothing, until the server stops.
static ssize_t stall(void *server, uint64_t position, char *buffer, size_t capacity) {
    pause_for(server, UINT32_MAX - pause_step_milliseconds);
    return MHD_CONTENT_READER_END_WITH_ERROR;
}

/// Called by the library for each request.
static enum MHD_Result answer(
    void *context, struct MHD_Connection *connection, const char *path, const char *method, const char *version,
    const char *upload, size_t *upload_size, void **state) {
    HTTPServer *server = context;
    HTTPReply reply = server->handler(path, server->port);
    pause_for(server, reply.delay_milliseconds);
    struct MHD_Response *response = reply.stalls
        ? MHD(create_response_from_callback)(stalled_length, stalled_piece_size, stall, server, NULL)
        : MHD(create_response_from_buffer)(reply.length, reply.body, MHD_RESPMEM_MUST_COPY);
    free(reply.body);
    if (!response) return MHD_NO;
    MHD(add_response_header)(response, "Content-Type", reply.content_type);
    MHD(add_response_header)(response, "Cache-Control", "no-store");
    enum MHD_Result result = MHD(queue_response)(connection, reply.status, response);
    MHD(destroy_response)(response);
    return result;
}

HTTPServer *http_start(HTTPHandler handler) {
    if (!library) library = dlopen("libmicrohttpd.so.12", RTLD_NOW);
    if (!library) return NULL;
    HTTPServer *server = calloc(1, sizeof *server);
    server->handler = handler;
    struct sockaddr_in loopback = {.sin_family = AF_INET, .sin_addr.s_addr = htonl(INADDR_LOOPBACK)};
    server->daemon = MHD(start_daemon)(
        MHD_USE_THREAD_PER_CONNECTION | MHD_USE_POLL_INTERNAL_THREAD | MHD_USE_ITC, 0, NULL, NULL, answer, server,
        MHD_OPTION_SOCK_ADDR, &loopback, MHD_OPTION_END);
    if (!server->daemon) {
        free(server);
        return NULL;
    }
    server->port = MHD(get_daemon_info)(server->daemon, MHD_DAEMON_INFO_BIND_PORT)->port;
    return server;
}

uint16_t http_port(const HTTPServer *server) { return server->port; }

void http_stop(HTTPServer *server) {
    server->is_stopping = true;
    MHD(stop_daemon)(server->daemon);
    free(server);
}
