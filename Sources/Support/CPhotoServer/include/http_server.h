// A loopback web server on libmicrohttpd.
#pragma once
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/// The answer to one request.
typedef struct {
    unsigned status;
    const char *content_type;
    /// From malloc; the server frees it.
    uint8_t *body;
    size_t length;
    /// How long to wait before answering.
    unsigned delay_milliseconds;
    /// Send the headers, and then nothing until the server stops.
    bool stalls;
} HTTPReply;

/// Makes the reply for a path. It is called on the connection's own thread.
typedef HTTPReply (*HTTPHandler)(const char *path, uint16_t port);
typedef struct HTTPServer HTTPServer;

/// Listens on a free port of 127.0.0.1. Returns NULL when the library is missing or there is no port.
HTTPServer *http_start(HTTPHandler handler);
uint16_t http_port(const HTTPServer *server);
/// Ends every connection, and frees the server.
void http_stop(HTTPServer *server);
