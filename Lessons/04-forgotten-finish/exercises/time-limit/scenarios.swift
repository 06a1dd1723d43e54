import Foundation

final class Slow: AsyncOperation, @unchecked Sendable {
    override func main() {
        // Long enough for a polling loop to go round many times.
        DispatchQueue.global().asyncAfter(deadline: .now() + 0.3) {
            print("work is over")
            self.state = .finished
        }
    }
}

final class Forgetful: AsyncOperation, @unchecked Sendable {
    let started = DispatchSemaphore(value: 0)

    override func start() {
        state = .executing
        started.signal()
    }
}

let queue = OperationQueue()

switch ProcessInfo.processInfo.environment["SCENARIO"] {
case "in-time":
    print("returned \(finishes(Slow(), on: queue, within: 60))")
default:
    let stuck = Forgetful()
    let began = DispatchTime.now()
    let answer = finishes(stuck, on: queue, within: 0.1)
    let when = DispatchTime.now() > began + 0.09 ? "after" : "before"
    print("returned \(answer) \(when) the limit")

    // Let the run end.
    stuck.started.wait()
    stuck.state = .finished
}
