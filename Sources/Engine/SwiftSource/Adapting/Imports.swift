import Messages

extension Adapter {
    /// Modules that are imported out of habit, or whose small useful part the shims supply.
    private static let appleModules: Set<String> = [
        "UIKit", "AppKit", "Cocoa", "SwiftUI", "WatchKit", "CoreGraphics", "QuartzCore", "CoreImage", "CoreData",
        "CoreLocation", "CloudKit", "AVFoundation", "Combine", "Darwin", "ObjectiveC", "os", "OSLog",
        "PlaygroundSupport", "XCPlayground",
    ]

    /// The names from Apple's frameworks that the shims supply.
    private static let shimmedNames: Set<String> = [
        "os_unfair_lock", "os_unfair_lock_s", "os_unfair_lock_t", "OSAllocatedUnfairLock", "objc_sync_enter",
        "autoreleasepool", "Logger", "os_log", "OSLog", "PlaygroundPage", "CACurrentMediaTime",
        "NSKeyValueObservation", "NSKeyValueChangeKey", "UIImage", "NSImage", "NSEC_PER_SEC", "NSEC_PER_MSEC",
        "NSEC_PER_USEC", "USEC_PER_SEC", "MSEC_PER_SEC", "OSSpinLock", "OS_SPINLOCK_INIT", "OSSpinLockLock",
        "imageLiteral",
    ]

    /// The properties of `URL` that the shims supply. Programs use the same names for variables of their own.
    private static let shimmedFolders = [
        "documentsDirectory", "libraryDirectory", "cachesDirectory", "applicationSupportDirectory",
    ]

    /// Swift that stands in for background sessions, which Linux marks as unavailable. It works because a file's own
    /// declarations win over imported ones.
    private static let backgroundSessions: String = """

        private extension URLSessionConfiguration { \
        nonisolated static func background(withIdentifier: String) -> URLSessionConfiguration { .default }; \
        nonisolated var isDiscretionary: Bool { get { false } set {} }; \
        nonisolated var sessionSendsLaunchEvents: Bool { get { false } set {} } }
        """

    /// Swift that hides the property of Linux's `Timer`, which is always nil. Only the program's own module can do that.
    private static let timerUserInfo: String =
        "\nprivate extension Timer { nonisolated var userInfo: Any? { givenUserInfo } }"

    static func isApples(module: String) -> Bool { appleModules.contains(module) }

    static func addedImport(_ module: String) -> Message { Message("added import \(module)") }

    /// Removes the imports that Linux lacks, and adds those that the file's names call for.
    mutating func adaptImports(in draft: Draft) {
        for declaration in draft.outline.imports where Self.appleModules.contains(declaration.module) {
            draft.remove(declaration.tokens)
            note(Message(verbatim: "import \(declaration.module)"))
        }
        // The module under test is compiled with its tests, or else is one that oplab supplies.
        for declaration in draft.outline.imports where declaration.isTestable {
            draft.remove(declaration.tokens)
            if declaration.module == "AsyncOperations" { implicitImports.insert(declaration.module) }
            note(Message(verbatim: "@testable import \(declaration.module)"))
        }
        let modules = Set(draft.outline.imports.map(\.module))
        let words = Set(draft.outline.code.words)
        func mentions(_ prefixes: String...) -> Bool {
            words.contains { word in prefixes.contains(where: word.hasPrefix) }
        }

        // An import inside #if may not count here, so Foundation is always there.
        implicitImports.insert("Foundation")
        if modules.isDisjoint(with: Self.appleModules.union(["Foundation", "XCTest"])),
            mentions("Operation", "BlockOperation", "Dispatch", "NS", "Thread", "URL")
        {
            note(Self.addedImport("Foundation"))
        }
        if !modules.contains("FoundationNetworking"),
            mentions("URLSession", "URLRequest", "URLResponse", "HTTPURLResponse")
        {
            implicitImports.insert("FoundationNetworking")
            note(Self.addedImport("FoundationNetworking"))
        }
        if words.isSuperset(of: ["background", "withIdentifier"]), mentions("URLSession") {
            draft.insert(Self.backgroundSessions, at: draft.outline.text.utf8.count)
            note(Message("a default session for a background one"))
        }
        if words.isSuperset(of: ["PlaygroundPage", "liveView"]) || words.contains("setLiveView") {
            implicitImports.insert("ViewShims")
            note(Message("the live view is left out"))
        }
        if words.isSuperset(of: ["Timer", "userInfo"]), !declaredTypeNames.contains("Timer") {
            draft.insert(Self.timerUserInfo, at: draft.outline.text.utf8.count)
            implicitImports.insert("AppleShims")
        }
        if mentions("CFRunLoop", "CFAbsoluteTime") { implicitImports.insert("CoreFoundation") }
        for name in Self.shimmedFolders where draft.outline.code.words.contains(["URL", name]) {
            useShims(for: Message(verbatim: "URL.\(name)"))
        }
        for name in Self.shimmedNames.intersection(words).subtracting(declaredTypeNames).sorted() {
            useShims(for: Message(verbatim: name.hasPrefix("os_unfair_lock") ? "os_unfair_lock" : name))
        }
    }
}
