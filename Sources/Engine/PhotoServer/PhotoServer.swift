import CPhotoServer
import FoundationEssentials
import Glibc
import Messages
import Platform

/// Serves the photo lessons' pictures and lists on a loopback port, for as long as it is kept.
package final class PhotoServer {
    private let server: OpaquePointer

    package init() throws(Failure) {
        let handler: HTTPHandler = { path, port in
            PhotoSite(address: loopbackAddress(port: port)).reply(to: String(cString: path!))
        }
        guard let server = http_start(handler) else {
            throw Failure(
                tr("Cannot start the photo lessons' web server."),
                fix: tr("Install the Debian package \("libmicrohttpd12")."))
        }
        self.server = server
    }

    deinit { http_stop(server) }

    /// The server's URL, with no slash at the end.
    package var address: String { loopbackAddress(port: http_port(server)) }
}

private func loopbackAddress(port: UInt16) -> String { "http://127.0.0.1:\(port)" }
