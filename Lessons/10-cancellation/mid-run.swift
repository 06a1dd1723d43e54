import Foundation

nonisolated final class Export: Operation, @unchecked Sendable {
    var onProgress: (Int) -> Void = { _ in }

    override func main() {
        for page in 1...4 {
            Thread.sleep(forTimeInterval: 0.1)
            print("wrote page \(page)")
            onProgress(page)
        }
    }
}

let export = Export()
export.onProgress = { [weak export] page in
    if page == 2 { export?.cancel() }
}

let queue = OperationQueue()
queue.addOperation(export)
