import HTTP
import Testing

@testable import TestSupport

struct LimitTests {
    @Test func oneAddressCannotTakeEveryConnection() async throws {
        let listener = try Listener(host: "127.0.0.1", port: 0)
        let limits = HTTPServer.Limits(bodyBytes: 100, connections: 10, connectionsFromOneAddress: 2, idleSeconds: 0)
        let server = try HTTPServer(on: listener, limits: limits) { _ in HTTPResponse(type: "text/plain", text: "here")
        }
        defer { withExtendedLifetime(server) {} }
        let allowed = try (1...2).map { _ in try Connection(port: listener.port) }
        for connection in allowed { #expect(try await connection.request("GET", "/").text == "here") }
        let third = try Connection(port: listener.port)
        await #expect(throws: (any Error).self) { try await third.request("GET", "/") }
        for connection in allowed { #expect(try await connection.request("GET", "/").text == "here") }
    }
}
