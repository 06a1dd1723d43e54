import HTTP

/// Where the server is, as browsers name it.
struct Address: Sendable {
    private static let loopbackNames = ["127.0.0.1", "localhost", "::1"]

    let host: String
    let port: UInt16
    let isSecure: Bool

    var isLoopback: Bool { Self.loopbackNames.contains(host) }

    /// The server's URL, with a slash at its end.
    var url: String { "\(scheme)://\(authority(of: host))/" }

    func url(opening secret: String) -> String { "\(url)?secret=\(secret)" }

    /// Refuses a request that another site's page could have made: under a name that its owner has pointed here, or
    /// straight from its own origin.
    func check(_ request: HTTPRequest) throws(Refusal) {
        let names = (isLoopback ? Self.loopbackNames : [host]).map(authority)
        guard let named = request.header("Host")?.lowercased(), names.contains(named) else { throw .wrongHost }
        // A browser names the origin of all but a GET, and a GET changes nothing.
        let origin = request.header("Origin")?.lowercased()
        guard origin == "\(scheme)://\(named)" || origin == nil && request.method == "GET" else { throw .wrongOrigin }
    }

    private var scheme: String { isSecure ? "https" : "http" }

    private func authority(of host: String) -> String {
        (host.contains(":") ? "[\(host)]" : host) + (port == (isSecure ? 443 : 80) ? "" : ":\(port)")
    }
}

/// A new secret of 128 random bits, in hexadecimal.
func newSecret() -> String { (0..<32).map { _ in String(Int.random(in: 0..<16), radix: 16) }.joined() }

/// Whether a guess is the secret. The hashes are compared first, so the time taken says nothing of how much of it was
/// right.
func isSameSecret(_ guess: String, _ secret: String) -> Bool { guess.hashValue == secret.hashValue && guess == secret }
