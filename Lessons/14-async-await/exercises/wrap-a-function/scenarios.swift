import Foundation

struct Offline: Error {}

func observe(_ fetch: Fetch, meanwhile: () -> Void = {}) {
    let queue = OperationQueue()
    let reader = BlockOperation {
        switch fetch.result {
        case .success(let value): print("result: \(value)")
        case .failure(let error): print("result: \(type(of: error))")
        case nil: print("finished with no result")
        }
        print("isCancelled is \(fetch.isCancelled)")
    }
    reader.name = "read-result"
    reader.addDependency(fetch)
    queue.addOperations([fetch, reader], waitUntilFinished: false)
    meanwhile()
    queue.waitUntilAllOperationsAreFinished()
}

switch ProcessInfo.processInfo.environment["SCENARIO"] {
case "returns":
    let fetch = Fetch {
        try await Task.sleep(for: .seconds(0.05))
        return 42
    }
    observe(fetch)
case "throws":
    observe(Fetch { throw Offline() })
default:
    let began = DispatchSemaphore(value: 0)
    let fetch = Fetch {
        began.signal()
        // Only cancellation ends a wait on a stream that stays silent.
        let (silence, source) = AsyncStream.makeStream(of: Int.self)
        for await _ in silence {}
        source.finish()
        throw CancellationError()
    }
    observe(fetch) {
        began.wait()
        fetch.cancel()
    }
}
