import HTTP
import Messages
import Platform

/// Serves the photo lessons' pictures and lists on a loopback port, for as long as it is kept.
package final class PhotoServer {
    private static let limits = HTTPServer.Limits(
        bodyBytes: 0, connections: 1000, connectionsFromOneAddress: 1000, idleSeconds: 0)
    /// The seconds between checks, during a delay, of whether the server is stopping.
    private static let delayStep = 0.005

    /// The server's URL, with no slash at the end.
    package let address: String
    private let server: HTTPServer

    package init() throws(Failure) {
        let listener = try Listener(host: "127.0.0.1", port: 0)
        address = "http://127.0.0.1:\(listener.port)"
        let site = PhotoSite(address: address)
        server = try HTTPServer(on: listener, limits: Self.limits) { request in
            // Painting counts towards the delay, so that a busy machine answers as soon as an idle one.
            let arrival = Clock.now
            let (response, delay) = site.reply(to: request.path)
            let due = arrival + delay
            while Clock.now < due, !request.isAbandoned { Descriptor.wait(for: [], seconds: Self.delayStep) }
            return response
        }
    }
}
