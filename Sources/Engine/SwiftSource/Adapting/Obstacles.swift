import Messages

extension PreparedProgram {
    /// Why code that did not compile cannot run here, when that is a matter of where or when it was written.
    package func obstacle(behind errors: [String]) -> Failure? {
        let quoted = errors.filter {
            $0.hasPrefix("cannot find") || $0.hasPrefix("no such module") || $0.contains("renamed")
        }
        .compactMap { error in error.split(separator: "'").dropFirst().first.map { (error: error, name: String($0)) } }
        if let old = Self.swift2Names.first(where: words.contains) {
            return Failure(
                tr("This is Swift 2 code (it uses \(old)), which no current compiler accepts."),
                fix: tr("Bring it up to Swift 5: Operation for NSOperation, isFinished for finished, and so on."))
        }
        if let module = quoted.first(where: { $0.error.hasPrefix("no such module") }) {
            return Failure(
                tr("The module \(module.name) is not available here."),
                fix: tr("Remove the import and what uses it, or pass that module's source files as well."))
        }
        let appleNames = quoted.map(\.name).filter { name in
            Self.applePrefixes.contains { name.hasPrefix($0) && name.dropFirst($0.count).first?.isLowercase != true }
        }
        guard let name = appleNames.first else { return nil }
        return Failure(
            tr("\(name) belongs to UIKit or another framework that exists on Apple's systems only."),
            fix: tr("Replace it with a small stand-in of your own. The operation itself can stay as it is."))
    }

    private static let swift2Names = [
        "NSOperation", "NSOperationQueue", "NSBlockOperation", "willChangeValueForKey", "dispatch_get_main_queue",
        "dispatch_get_global_queue",
    ]

    private static let applePrefixes = [
        "UI", "CI", "CG", "CL", "CK", "AV", "PH", "WK", "NSView", "NSImage", "NSWindow", "NSColor", "NSManaged",
        "NSPersistent", "ObservableObject", "AnyCancellable",
    ]
}
