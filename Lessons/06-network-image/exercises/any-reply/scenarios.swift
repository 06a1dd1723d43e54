import Foundation

#if canImport(FoundationNetworking)
    import FoundationNetworking
#endif

/// Gives a caption a made-up reply, and prints its text once finished.
func reply(
    _ label: String, status: Int?, body: String?, error: Error? = nil,
    handler: Caption.Handler? = nil
) {
    let response = status.flatMap {
        HTTPURLResponse(
            url: URL(fileURLWithPath: "/caption.txt"), statusCode: $0,
            httpVersion: nil, headerFields: nil)
    }
    let data = body.map { Data($0.utf8) }
    let caption = Caption(
        load: { done in
            DispatchQueue.global().asyncAfter(deadline: .now() + 0.02) {
                done(data, response, error)
            }
        }, handler: handler)
    caption.name = label
    OperationQueue().addOperations([caption], waitUntilFinished: true)
    print("\(label): text is \(caption.text ?? "nil")")
}

switch ProcessInfo.processInfo.environment["SCENARIO"] {
case "good":
    reply("good", status: 200, body: "A quiet harbour")
case "bad":
    let lost = URLError(.networkConnectionLost)
    reply("silent", status: nil, body: nil, error: URLError(.timedOut))
    reply("missing", status: 404, body: "Not Found")
    reply("cut", status: 200, body: "A qui", error: lost)
default:
    reply("handled", status: 200, body: "A quiet harbour") { data, _, _ in
        print("handler got \(data?.count ?? 0) bytes")
    }
}
