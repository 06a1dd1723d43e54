// The child's side of `oplab play`. oplab has checked each command already, and sends it by the control channel.
import Foundation

@_silgen_name("oplab_begin_input") func beginInput() -> UnsafePointer<CChar>?
@_silgen_name("oplab_end_input") func endInput()

let queue = OperationQueue()
queue.name = "queue"
// This changes nothing, but it puts the queue in the trace, so that there is something to draw.
queue.isSuspended = false
var operations: [String: Operation] = [:]

while let input = beginInput() {
    let words = String(cString: input).split(separator: " ").map(String.init)
    let named = words.dropFirst().compactMap { operations[$0] }
    switch words[0] {
    case "sync": operations[words[1]] = Synchronous(words[1], seconds: Double(words[2]) ?? 0)
    case "async": operations[words[1]] = Asynchronous(words[1], seconds: Double(words[2]))
    case "after": named[0].addDependency(named[1])
    case "add": queue.addOperations(named, waitUntilFinished: false)
    case "start": DispatchQueue.global().async { named[0].start() }
    case "finish": (named[0] as? Asynchronous)?.finish()
    case "cancel": for operation in named { operation.cancel() }
    case "priority": named[0].queuePriority = Operation.QueuePriority(rawValue: Int(words[2]) ?? 0) ?? .normal
    case "width": queue.maxConcurrentOperationCount = Int(words[1]) ?? -1
    default: queue.isSuspended = words[0] == "suspend"
    }
    endInput()
}
