import Messages
import Platform

/// Finds the Swift files below folders, and what the folders around each say of it.
///
/// A name alone proves little: `Sources/Build` and `ABTests` are an app's own code. So a folder is judged by what is in
/// it and beside it.
struct FileFinder {
    /// Whose code a file is.
    enum Origin: Sendable {
        case own, tests, hidden
        /// Code that CocoaPods or Carthage fetched.
        case dependency
    }

    struct File: Sendable {
        var path: String
        var origin: Origin = .own
        /// The innermost folder around the file whose name ends in `Tests`. It holds tests if one of its files does.
        var possibleTestFolder: String?
    }

    /// The endings of the names that mark the top of a project.
    private static let projectEndings = [".xcodeproj", ".xcworkspace", "Package.swift", "Podfile", "Cartfile"]
    /// What Xcode, SwiftPM and npm call the folders that they fill.
    private static let productEndings = [
        ".build", ".noindex", ".xcarchive", ".xcframework", ".framework", "/DerivedData", "/SourcePackages",
        "/Carthage/Build", "/node_modules",
    ]
    /// The names that build tools put directly in a folder of products, which may itself have any name.
    private static let productMarks: Set<String> = [
        "CACHEDIR.TAG", "workspace-state.json", "XCBuildData", "Intermediates.noindex", "ModuleCache.noindex",
    ]

    private(set) var files: [File] = []
    /// The folders of build products, which can be huge and are not read.
    private(set) var products: [String] = []
    /// Why each folder that could not be listed was left out.
    private(set) var failures: [Failure] = []
    /// The real paths of the files and folders met so far, since links may lead to a file again or round in a circle.
    private var seen: Set<String> = []
    /// The links that have been met, and not followed yet.
    private var links: [File] = []

    mutating func add(_ file: File) { if seen.insert(Files.resolve(file.path)).inserted { files.append(file) } }

    /// Searches a folder that the user named, which is taken for the project's own whatever it is called.
    mutating func search(_ folder: String) throws {
        _ = seen.insert(Files.resolve(folder))
        try search(File(path: folder), holding: Files.requireNames(in: folder), isTop: true)
        // Links come last, so that a file is judged by where it really is.
        while let link = links.popLast() { try visit(link) }
    }

    private mutating func search(_ folder: File, holding names: [String], isTop: Bool = false) throws {
        try Cancellation.check()
        let isProject = names.contains { name in Self.projectEndings.contains(where: name.hasSuffix) }
        for name in names where name != ".git" {
            var entry = folder
            entry.path = folder.path == "." ? name : "\(folder.path)/\(name)"
            if Files.isFolder(entry.path) {
                // This is where xcodebuild puts its products.
                if isProject, name == "build" {
                    products.append(entry.path)
                    continue
                }
                if name.hasSuffix("Tests") { entry.possibleTestFolder = entry.path }
                let origin = Self.origin(ofFolder: name, inProjectWith: isProject || isTop ? names : nil)
                if let origin, [.own, .dependency].contains(folder.origin) { entry.origin = origin }
            } else if !Self.isSource(name) {
                continue
            }
            if Files.isLink(entry.path) { links.append(entry) } else { try visit(entry) }
        }
    }

    private mutating func visit(_ entry: File) throws {
        guard Files.isFolder(entry.path) else {
            // A pipe could block for good. A link that leads nowhere is taken, so that it is named as unreadable.
            if Files.isRegular(entry.path) || !Files.exists(entry.path) { add(entry) }
            return
        }
        guard seen.insert(Files.resolve(entry.path)).inserted else { return }
        let names: [String]
        do throws(Failure) { names = try Files.requireNames(in: entry.path) } catch { return failures.append(error) }
        let isProduct =
            Self.productEndings.contains(where: "/\(entry.path)".hasSuffix)
            || names.contains(where: Self.productMarks.contains)
        if isProduct { products.append(entry.path) } else { try search(entry, holding: names) }
    }

    /// Whether a file is a Swift source. A manifest is no part of the app, and a hidden file is an editor's or the
    /// Finder's.
    private static func isSource(_ name: String) -> Bool {
        name.hasSuffix(".swift") && !name.hasPrefix(".") && name != "Package.swift" && !name.hasPrefix("Package@")
    }

    /// Whose code a folder holds, or nil if its name says nothing. `siblings` are the names beside it, if it stands at
    /// the top of a project.
    private static func origin(ofFolder name: String, inProjectWith siblings: [String]?) -> Origin? {
        if name.hasPrefix(".") { return .hidden }
        guard let siblings else { return nil }
        if name == "Pods" || name == "Carthage" { return .dependency }
        // SwiftPM has Tests, and Xcode names a test target after the one that it tests.
        let targets = [""] + siblings.map { $0.replacing(".xcodeproj", with: "") }
        return targets.contains { name == $0 + "Tests" || name == $0 + "UITests" } ? .tests : nil
    }
}
