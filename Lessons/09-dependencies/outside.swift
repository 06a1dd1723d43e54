import Foundation

nonisolated final class Upload: Operation, @unchecked Sendable {
    private let lock = NSLock()
    private var isOnline = false

    override var isReady: Bool {
        super.isReady && (isCancelled || lock.withLock { isOnline })
    }

    func goOnline() {
        willChangeValue(forKey: "isReady")
        lock.withLock { isOnline = true }
        didChangeValue(forKey: "isReady")
    }

    override func main() {
        print("uploading")
    }
}

let queue = OperationQueue()
let upload = Upload()
queue.addOperation(upload)
print("queued, isReady is \(upload.isReady)")

DispatchQueue.global().asyncAfter(deadline: .now() + 0.3) {
    print("the network is back")
    upload.goOnline()
}
