// Answers each of URLSession's requests with OPLAB_REPLY if that is set, because `oplab check` must contact no host.
//
// URLSession on Linux is built on libcurl. Answering below it serves every kind of session and task, where a
// URLProtocol would miss sessions of the program's own, and cannot give a download its file.
#include "internal.h"
#include <string.h>
#include <sys/socket.h>

/// libcurl's numbers, which never change. Its headers need not be installed.
enum { option_url = 10002, option_proxy = 10004, option_open_socket = 20163, no_socket = -1 };

/// The whole HTTP response that every request gets. An empty one makes the request fail.
static const char *reply;
/// The socket that libcurl has just been given on this thread, and will try to connect.
static __thread int answered_socket = no_socket;

static int open_answered_socket(void *context, int purpose, void *address) {
    int ends[2];
    if (!reply[0] || socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0) return no_socket;
    // The far end stays open, or sending the request would fail.
    answered_socket = send(ends[1], reply, strlen(reply), 0) < 0 ? no_socket : ends[0];
    return answered_socket;
}

// Skips connecting the answered socket, because libcurl 7.88 connects one even when told that it is connected already.
int connect(int socket, __CONST_SOCKADDR_ARG address, socklen_t length) {
    if (socket != no_socket && socket == answered_socket) {
        answered_socket = no_socket;
        return 0;
    }
    return REAL(connect)(socket, address, length);
}

// Points each request at an answered socket. libcurl's own function is variadic, but every option has one value, which
// is passed as a pointer would be.
int curl_easy_setopt(void *request, int option, void *value) {
    int (*set)(void *, int, ...) = (void *)REAL(curl_easy_setopt);
    if (!reply || option != option_url) return set(request, option, value);
    set(request, option_proxy, "");
    set(request, option_open_socket, open_answered_socket);
    // This URL needs neither a look-up nor TLS, and nothing connects to it.
    return set(request, option_url, "http://127.0.0.1/");
}

void requests_install(void) { reply = getenv("OPLAB_REPLY"); }
