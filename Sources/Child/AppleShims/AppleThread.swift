import Foundation
import Synchronization

/// What a subclass of `Thread` inherits from, since Linux's cannot be subclassed. It runs `main()` on a real thread.
open class AppleThread: NSObject, @unchecked Sendable {
    private var thread: Thread!
    private var block: (@Sendable () -> Void)?
    /// This object, from its start until its `main()` begins. Nothing else need keep a running thread alive.
    private let starting = Mutex<AppleThread?>(nil)

    public override init() {
        super.init()
        thread = Thread { [unowned self] in
            guard let started = starting.withLock({ $0.take() }) else { return }
            // On Linux, a thread can take a name only once its start() has returned.
            if let name = started.name { Thread.current.name = name }
            started.main()
        }
    }

    public convenience init(block: @escaping @Sendable () -> Void) {
        self.init()
        self.block = block
    }

    open func main() { block?() }
    open func cancel() { thread.cancel() }

    open func start() {
        starting.withLock {
            $0 = self
            thread.start()
        }
    }

    open var isExecuting: Bool { thread.isExecuting }
    open var isFinished: Bool { thread.isFinished }
    open var isCancelled: Bool { thread.isCancelled }
    open var isMainThread: Bool { false }
    open var threadDictionary: NSMutableDictionary { thread.threadDictionary }
    /// Linux's threads have no priority, so this is only kept.
    open var threadPriority: Double = 0.5

    open var name: String?

    open var qualityOfService: QualityOfService {
        get { thread.qualityOfService }
        set { thread.qualityOfService = newValue }
    }

    open var stackSize: Int {
        get { thread.stackSize }
        set { thread.stackSize = newValue }
    }
}
