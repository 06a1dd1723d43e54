import Messages
import Platform
import Runner
import SwiftSource

/// Reads the Swift files of an app or a package, without its tests, its builds and its dependencies.
package struct ProjectFolder {
    private static let skippedNames: Set<String> = [
        "build", "Build", "DerivedData", "Pods", "Carthage", "SourcePackages", "node_modules", "Package.swift",
    ]
    private static let projectEndings = [".xcodeproj", ".xcworkspace", "/Package.swift"]

    package let project: Project
    /// Why each file that could not be read was left out.
    package let unread: [Failure]

    /// The folder that a path stands for, if it names a folder, a package's manifest or an Xcode project.
    package static func folder(meantBy path: String) -> String? {
        let bare = path == "/" ? path : String(path.dropLast(path.reversed().prefix { $0 == "/" }.count))
        if Files.exists(bare), projectEndings.contains(where: ("/" + bare).hasSuffix) { return Files.folder(of: bare) }
        return Files.isFolder(bare) ? bare : nil
    }

    /// `paths` are folders and files.
    package init(paths: [String]) throws {
        var finder = FileFinder()
        for path in paths {
            if let folder = Self.folder(meantBy: path) {
                _ = try Files.requireNames(in: folder)
                try finder.search(folder)
            } else {
                _ = try Files.bytes(at: path, limit: Limits.sourceBytes)
                finder.add(path)
            }
        }
        let results = try parallelMap(finder.files) { path -> Result<ProjectFile, Failure> in
            try Cancellation.check()
            do throws(Failure) {
                return .success(ProjectFile(path: path, text: try Files.text(at: path, limit: Limits.sourceBytes)))
            } catch {
                return .failure(error)
            }
        }
        project = Project(results.compactMap { try? $0.get() }.filter { !$0.holdsTests })
        let failures = results.compactMap { if case .failure(let failure) = $0 { failure } else { nil } }
        unread = failures + project.unparsedFiles.map(Failure.nestedTooDeeply)
    }

    fileprivate static func isSkipped(_ name: String) -> Bool {
        name.hasPrefix(".") || name.hasPrefix("Package@") || skippedNames.contains(name)
            || ["Tests", ".playground"].contains(where: name.hasSuffix)
    }
}

private struct FileFinder {
    private(set) var files: [String] = []
    /// With their links followed, since those may lead to a file again or round in a circle.
    private var seen: Set<String> = []

    mutating func add(_ path: String) { if seen.insert(Files.resolve(path)).inserted { files.append(path) } }

    mutating func search(_ folder: String) throws(Interruption) {
        try Cancellation.check()
        guard seen.insert(Files.resolve(folder)).inserted else { return }
        for name in Files.names(in: folder) where !ProjectFolder.isSkipped(name) {
            let path = folder == "." ? name : "\(folder)/\(name)"
            if Files.isFolder(path) {
                try search(path)
            } else if name.hasSuffix(".swift"), Files.isRegular(path) {
                add(path)
            }
        }
    }
}
