/// The part of Foundation and the standard library that Tab offers: what work with operations calls for.
enum FoundationNames {
    static let globals: [String] = [
        "print", "precondition", "fatalError", "withCheckedContinuation", "Data", "Date", "URL", "URLRequest",
        "URLSession", "NSObject", "DispatchWorkItem", "MainActor", "Sendable",
    ]

    static let superclasses: [String: String] = ["BlockOperation": "Operation"]

    /// The names of each type's members, static ones included.
    static let members: [String: [String]] = [
        "Operation": [
            "addDependency", "cancel", "completionBlock", "dependencies", "didChangeValue", "isAsynchronous",
            "isCancelled", "isExecuting", "isFinished", "isReady", "main", "name", "qualityOfService", "queuePriority",
            "removeDependency", "start", "waitUntilFinished", "willChangeValue",
        ],
        "BlockOperation": ["addExecutionBlock", "executionBlocks"],
        "OperationQueue": [
            "addBarrierBlock", "addOperation", "addOperations", "cancelAllOperations", "current", "isSuspended", "main",
            "maxConcurrentOperationCount", "name", "operationCount", "operations", "progress", "qualityOfService",
            "underlyingQueue", "waitUntilAllOperationsAreFinished",
        ],
        "DispatchQueue": ["async", "asyncAfter", "concurrentPerform", "global", "label", "main", "sync"],
        "DispatchGroup": ["enter", "leave", "notify", "wait"],
        "DispatchSemaphore": ["signal", "wait"],
        "NSLock": ["lock", "unlock", "withLock"],
        "RunLoop": ["add", "current", "main", "run"],
        "Task": ["cancel", "detached", "isCancelled", "result", "sleep", "value", "yield"],
        "Thread": ["current", "detachNewThread", "isMainThread", "sleep"],
        "Timer": ["fire", "invalidate", "isValid", "scheduledTimer"],
    ]
}
