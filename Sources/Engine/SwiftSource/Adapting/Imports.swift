import Messages

extension Adapter {
    /// Modules that are imported out of habit, or whose small useful part the shims supply.
    private static let appleModules: Set<String> = [
        "UIKit", "AppKit", "Cocoa", "SwiftUI", "WatchKit", "CoreGraphics", "QuartzCore", "CoreImage", "CoreData",
        "CoreLocation", "CloudKit", "AVFoundation", "Combine", "Darwin", "ObjectiveC", "os", "OSLog",
        "PlaygroundSupport",
    ]

    private static let shimmedNames: Set<String> = [
        "os_unfair_lock", "os_unfair_lock_s", "os_unfair_lock_t", "OSAllocatedUnfairLock", "objc_sync_enter",
        "autoreleasepool", "Logger", "os_log", "OSLog", "PlaygroundPage", "CACurrentMediaTime",
        "NSKeyValueObservation", "NSKeyValueChangeKey",
    ]

    mutating func adaptImports(in draft: Draft) {
        let outline = draft.outline
        let imports = outline.imports
        for (module, item) in imports where Self.appleModules.contains(module) {
            draft.remove(item.range)
            note("import \(module)")
        }
        let modules = Set(imports.map(\.module))
        let words = Set(outline.code.filter { $0.kind == .word }.map(\.text))
        func mentions(_ prefixes: String...) -> Bool {
            words.contains { word in prefixes.contains(where: word.hasPrefix) }
        }

        // An import inside #if may not count here, so Foundation is always there.
        implicitImports.insert("Foundation")
        if !modules.contains("Foundation"), modules.isDisjoint(with: Self.appleModules),
            mentions("Operation", "BlockOperation", "Dispatch", "NS", "Thread", "URL")
        {
            note(tr("added import \("Foundation")"))
        }
        if !modules.contains("FoundationNetworking"),
            mentions("URLSession", "URLRequest", "URLResponse", "HTTPURLResponse")
        {
            implicitImports.insert("FoundationNetworking")
            note(tr("added import \("FoundationNetworking")"))
        }
        if mentions("CFRunLoop", "CFAbsoluteTime") { implicitImports.insert("CoreFoundation") }
        let declared = drafts.flatMap(\.scopes).filter(\.item.isType).map(\.item.name)
        for name in Self.shimmedNames.intersection(words).subtracting(declared).sorted() {
            useShims(for: name.hasPrefix("os_unfair_lock") ? "os_unfair_lock" : name)
        }
    }
}
