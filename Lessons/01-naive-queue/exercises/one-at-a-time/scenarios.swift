import Foundation

func slowUpload(_ name: String, seconds: Double) -> Upload {
    { done in
        print("\(name) begins")
        DispatchQueue.main.asyncAfter(deadline: .now() + seconds) {
            print("\(name) ends")
            done()
        }
    }
}

let queue = OperationQueue()
queue.maxConcurrentOperationCount = 1

switch ProcessInfo.processInfo.environment["SCENARIO"] {
case "in-turn":
    add(slowUpload("first", seconds: 0.3), to: queue)
    add(slowUpload("second", seconds: 0.01), to: queue)
default:
    let instant: Upload = { done in
        print("upload begins")
        done()
    }
    queue.isSuspended = true
    add(instant, to: queue)
    queue.addOperation { print("next in line") }
    print("add returned")
    queue.isSuspended = false
}
