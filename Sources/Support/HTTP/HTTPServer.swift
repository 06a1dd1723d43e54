import CHTTP
import Glibc
import Messages
import Platform

/// A socket that is listening, and that no server answers on yet.
package struct Listener: Sendable {
    package let port: UInt16
    fileprivate let socket: Int32

    /// Starts listening on a host and port. Port 0 takes a free port.
    package init(host: String, port: UInt16) throws(Failure) {
        guard http_load() else {
            throw Failure(tr("Cannot start a web server."), fix: tr("Install the Debian package \("libmicrohttpd12")."))
        }
        var bound = port
        socket = http_listen(host, &bound)
        self.port = bound
        guard socket < 0 else { return }
        let number = errno
        let cause = tr(
            "Cannot listen on \(host), port \(port): \(number == 0 ? tr("no such name") : errorText(number)).")
        let isPortAtFault = number == EADDRINUSE || number == EACCES
        throw Failure(
            cause,
            fix: isPortAtFault
                ? tr("Choose another with --port. Port 0 takes a free one.")
                : tr("Give a name or an address of this machine. hostname -I lists its addresses."))
    }
}

/// Answers requests for as long as it is kept, each connection on a thread of its own.
package final class HTTPServer {
    /// The limits that a server puts on requests and connections.
    package struct Limits: Sendable {
        package var bodyBytes: Int
        package var connections: Int
        package var connectionsFromOneAddress: Int
        /// The seconds after which a silent connection is closed, or 0 for never.
        package var idleSeconds: Int

        package init(bodyBytes: Int, connections: Int, connectionsFromOneAddress: Int, idleSeconds: Int) {
            self.bodyBytes = bodyBytes
            self.connections = connections
            self.connectionsFromOneAddress = connectionsFromOneAddress
            self.idleSeconds = idleSeconds
        }
    }

    /// The handler and TLS data that libmicrohttpd's threads use. It must outlive those threads.
    private final class Context {
        let respond: @Sendable (HTTPRequest) -> HTTPResponse
        let certificate: UnsafeMutablePointer<CChar>?
        let key: UnsafeMutablePointer<CChar>?

        init(tls: (certificate: String, key: String)?, respond: @escaping @Sendable (HTTPRequest) -> HTTPResponse) {
            self.respond = respond
            certificate = tls.flatMap { strdup($0.certificate) }
            key = tls.flatMap { strdup($0.key) }
        }

        deinit {
            free(certificate)
            free(key)
        }
    }

    private let daemon: OpaquePointer
    private let context: Context

    /// Starts a server that answers with `respond`. The certificate and key in `tls` are PEM text.
    package init(
        on listener: Listener, limits: Limits, tls: (certificate: String, key: String)? = nil,
        respond: @escaping @Sendable (HTTPRequest) -> HTTPResponse
    ) throws(Failure) {
        context = Context(tls: tls, respond: respond)
        let handler: HTTPHandler = { context, exchange in
            guard let context, let exchange else { return }
            Unmanaged<Context>.fromOpaque(context).takeUnretainedValue().respond(HTTPRequest(exchange))
                .send(for: exchange)
        }
        let settings = HTTPSettings(
            socket: listener.socket, certificate: context.certificate, key: context.key, body_limit: limits.bodyBytes,
            connection_limit: UInt32(limits.connections),
            peer_connection_limit: UInt32(limits.connectionsFromOneAddress), idle_seconds: UInt32(limits.idleSeconds),
            handler: handler, context: Unmanaged.passUnretained(context).toOpaque())
        guard let daemon = http_start(settings) else {
            let fix = tr("Check that the certificate and its key are in PEM, belong together, and need no password.")
            throw Failure(tr("Cannot start a web server."), fix: tls == nil ? nil : fix)
        }
        self.daemon = daemon
    }

    deinit { http_stop(daemon) }
}
