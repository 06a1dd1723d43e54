import Foundation

let queue = OperationQueue()
queue.maxConcurrentOperationCount = 1

let first = BlockOperation { [queue] in
    queue.isSuspended = true
    print("first carries on")
}
first.completionBlock = { [queue] in
    DispatchQueue.global().asyncAfter(deadline: .now() + 0.5) {
        print("resuming")
        queue.isSuspended = false
    }
}
let second = BlockOperation { print("second runs") }
first.name = "first"
second.name = "second"
queue.addOperations([first, second], waitUntilFinished: false)
