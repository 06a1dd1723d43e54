import Foundation
import Synchronization

extension Timer {
    public convenience init(timeInterval: TimeInterval, target: Any, selector: Selector, userInfo: Any?, repeats: Bool)
    {
        let call = TimerCall(target: target, selector: selector, userInfo: userInfo)
        self.init(timeInterval: timeInterval, repeats: repeats) { call.fire($0) }
        call.attach(to: self)
    }

    @discardableResult
    public static func scheduledTimer(
        timeInterval: TimeInterval, target: Any, selector: Selector, userInfo: Any?, repeats: Bool
    ) -> Timer {
        let call = TimerCall(target: target, selector: selector, userInfo: userInfo)
        // Through `Self` the call would go by the method table, which the probe does not watch.
        let timer = Timer.scheduledTimer(withTimeInterval: timeInterval, repeats: repeats) { call.fire($0) }
        call.attach(to: timer)
        return timer
    }

    /// What `userInfo` gives on Apple's systems.
    public var givenUserInfo: Any? { TimerCall.of(self)?.userInfo }
}

/// What a timer was given to call. The timer's block owns it, so it goes when the timer does.
private final class TimerCall: @unchecked Sendable {
    private struct Entry { weak var call: TimerCall? }

    private static let entries = Mutex<[ObjectIdentifier: Entry]>([:])

    private let target: Any
    private let selector: Selector
    let userInfo: Any?

    init(target: Any, selector: Selector, userInfo: Any?) {
        self.target = target
        self.selector = selector
        self.userInfo = userInfo
    }

    static func of(_ timer: Timer) -> TimerCall? { entries.withLock { $0[ObjectIdentifier(timer)]?.call } }

    func attach(to timer: Timer) {
        if userInfo != nil { Self.entries.withLock { $0[ObjectIdentifier(timer)] = Entry(call: self) } }
    }

    func fire(_ timer: Timer) { selector.bound(to: target, with: timer)() }
}
