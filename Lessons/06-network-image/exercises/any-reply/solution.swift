import Foundation

#if canImport(FoundationNetworking)
    import FoundationNetworking
#endif

final class Caption: AsyncOperation, @unchecked Sendable {
    typealias Handler = @Sendable (Data?, URLResponse?, Error?) -> Void

    private let load: (@escaping Handler) -> Void
    private let handler: Handler?
    private(set) var text: String?

    /// `load` stands in for a data task, and calls back once, later.
    init(load: @escaping (@escaping Handler) -> Void, handler: Handler?) {
        self.load = load
        self.handler = handler
        super.init()
    }

    override func main() {
        load { [weak self] data, response, error in
            guard let self else { return }
            defer { self.state = .finished }
            if let handler = self.handler {
                handler(data, response, error)
                return
            }
            let status = (response as? HTTPURLResponse)?.statusCode
            guard error == nil, status == 200, let data else { return }
            self.text = String(data: data, encoding: .utf8)
        }
    }
}
