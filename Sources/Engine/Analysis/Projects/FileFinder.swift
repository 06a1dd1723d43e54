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
        /// Of CocoaPods or Carthage.
        case dependency
    }

    struct File: Sendable {
        var path: String
        var origin: Origin = .own
        /// The innermost folder around it whose name ends in `Tests`. It holds tests if one of its files does.
        var possibleTestFolder: String?
    }

    private static let projectEndings = [".xcodeproj", ".xcworkspace", "Package.swift", "Podfile", "Cartfile"]
    /// What Xcode, SwiftPM and npm call the folders that they fill.
    private static let productEndings = [
        ".build", ".noindex", ".xcarchive", ".xcframework", ".framework", "/DerivedData", "/SourcePackages",
        "/Carthage/Build", "/node_modules",
    ]
    /// What they put directly in a folder that may have any name.
    private static let productMarks: Set<String> = [
        "CACHEDIR.TAG", "workspace-state.json", "XCBuildData", "Intermediates.noindex", "ModuleCache.noindex",
    ]

    private(set) var files: [File] = []
    /// The folders of build products, which can be huge and are not read.
    private(set) var products: [String] = []
    /// Why each folder that could not be listed was left out.
    private(set) var failures: [Failure] = []
    /// With their links followed, since those may lead to a file again or round in a circle.
    private var seen: Set<String> = []

    mutating func add(_ file: File) { if seen.insert(Files.resolve(file.path)).inserted { files.append(file) } }

    /// Searches a folder that the user named, which is taken for the project's own whatever it is called.
    mutating func search(_ folder: String) throws {
        _ = seen.insert(Files.resolve(folder))
        try search(File(path: folder), holding: Files.requireNames(in: folder), isProject: true)
    }

    private mutating func search(_ folder: File, holding names: [String], isProject: Bool) throws {
        try Cancellation.check()
        for name in names where name != ".git" {
            var entry = folder
            entry.path = folder.path == "." ? name : "\(folder.path)/\(name)"
            guard Files.isFolder(entry.path) else {
                if Self.isSource(name), Files.isRegular(entry.path) || !Files.exists(entry.path) { add(entry) }
                continue
            }
            if name.hasSuffix("Tests") { entry.possibleTestFolder = entry.path }
            if let origin = Self.origin(ofFolder: name, inProjectWith: isProject ? names : nil),
                folder.origin == .own || folder.origin == .dependency
            {
                entry.origin = origin
            }
            try enter(entry, isBesideProject: isProject)
        }
    }

    private mutating func enter(_ folder: File, isBesideProject: Bool) throws {
        guard seen.insert(Files.resolve(folder.path)).inserted else { return }
        let names: [String]
        do throws(Failure) { names = try Files.requireNames(in: folder.path) } catch { return failures.append(error) }
        let isProduct =
            Self.productEndings.contains(where: "/\(folder.path)".hasSuffix)
            || names.contains(where: Self.productMarks.contains)
            || isBesideProject && Files.name(of: folder.path) == "build"
        guard !isProduct else { return products.append(folder.path) }
        let isProject = names.contains { name in Self.projectEndings.contains(where: name.hasSuffix) }
        try search(folder, holding: names, isProject: isProject)
    }

    /// A manifest is no part of the app, and a hidden file is an editor's or the Finder's.
    private static func isSource(_ name: String) -> Bool {
        name.hasSuffix(".swift") && !name.hasPrefix(".") && name != "Package.swift" && !name.hasPrefix("Package@")
    }

    /// Nil if its name says nothing. `siblings` are the names beside it, if it stands at the top of a project.
    private static func origin(ofFolder name: String, inProjectWith siblings: [String]?) -> Origin? {
        if name.hasPrefix(".") { return .hidden }
        guard let siblings else { return nil }
        if name == "Pods" || name == "Carthage" { return .dependency }
        // SwiftPM has Tests, and Xcode names a test target after the one that it tests.
        let targets = [""] + siblings.map { $0.replacing(".xcodeproj", with: "") }
        return targets.contains { name == $0 + "Tests" || name == $0 + "UITests" } ? .tests : nil
    }
}
