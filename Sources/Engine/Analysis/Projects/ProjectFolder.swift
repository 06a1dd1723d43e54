import Building
import Messages
import Platform
import SwiftSource
import Trace

/// The Swift files of an app or a package, and every operation in them that cannot be checked with the rest.
package struct ProjectFolder {
    /// An operation class that is among the files, and not in `project`.
    package struct LeftOutClass {
        package enum Reason: Equatable {
            case test, hidden, dependency
            /// The class is in a branch of an `#if` that is not taken.
            case inactive
            /// The class is declared inside a function or a closure.
            case local
            case unreadable(Failure)
            /// The class is an operation only by way of a class in this file, which is left out.
            case inheritsFrom(String)
        }

        package let name: String
        package let path: String
        package let line: Int
        package let reason: Reason
    }

    /// A file that was read, and why it is left out, if it is.
    private typealias Entry = (file: ProjectFile, reason: LeftOutClass.Reason?)

    /// The paths that stand for the folder around them.
    private static let manifestEndings = [".xcodeproj", ".xcworkspace", "/Package.swift"]
    /// The most bytes of a refused file in which to look for the names of its classes.
    private static let mostBytesGlancedAt = 64 << 20

    package let project: Project
    package let classes: [ProjectClass]
    package let leftOut: [LeftOutClass]
    /// The folders of build products, which were not read.
    package let products: [String]
    /// Why each of the project's own files or folders that could not be read was left out.
    package let unread: [Failure]

    /// The folder that a path stands for, if it names a folder, a package's manifest or an Xcode project.
    package static func folder(meantBy path: String) -> String? {
        let bare = path == "/" ? path : String(path.dropLast(path.reversed().prefix { $0 == "/" }.count))
        if Files.exists(bare), manifestEndings.contains(where: ("/" + bare).hasSuffix) { return Files.folder(of: bare) }
        return Files.isFolder(bare) ? bare : nil
    }

    /// Reads the Swift in these folders and files. With `includesDependencies`, the code of Pods and Carthage counts as
    /// the project's.
    package init(paths: [String], includesDependencies: Bool) throws {
        var finder = FileFinder()
        for path in paths {
            if let folder = Self.folder(meantBy: path) {
                try finder.search(folder)
            } else {
                _ = try Files.bytes(at: path, limit: Limits.sourceBytes)
                finder.add(FileFinder.File(path: path))
            }
        }
        self.init(
            try Self.read(finder.files, includesDependencies: includesDependencies), foundBy: finder, trustsNames: false
        )
    }

    /// Takes files that have been read already, and leaves none of them out.
    init(_ sources: [SourceFile]) {
        self.init(
            sources.map { (ProjectFile(path: $0.name, text: $0.text), nil) }, foundBy: FileFinder(), trustsNames: true)
    }

    private init(_ entries: [Entry], foundBy finder: FileFinder, trustsNames: Bool) {
        project = Project(entries.filter { $0.reason == nil }.map(\.file), trustsNames: trustsNames)
        classes = project.operationClasses
        let locals = project.localOperations(beside: classes).map {
            LeftOutClass(name: $0.name, path: $0.path, line: $0.line, reason: .local)
        }
        leftOut = Self.classes(among: entries, missingFrom: classes, of: project) + locals
        products = finder.products
        let failures = entries.compactMap { if case .unreadable(let failure) = $0.reason { failure } else { nil } }
        unread = finder.failures + failures + project.unparsedFiles.map(Failure.nestedTooDeeply)
    }

    private static func read(_ found: [FileFinder.File], includesDependencies: Bool) throws -> [Entry] {
        let read = try parallelMap(found.map(\.path)) { path in
            try Cancellation.check()
            return Self.read(path)
        }
        var testFolders: Set<String> = []
        for (found, read) in zip(found, read) {
            guard let folder = found.possibleTestFolder, !testFolders.contains(folder) else { continue }
            if read.file.holdsTests { testFolders.insert(folder) }
        }
        return zip(found, read).map { found, read in
            let (file, failure) = read
            if found.origin == .hidden { return (file, .hidden) }
            if found.origin == .dependency, !includesDependencies { return (file, .dependency) }
            let isAmongTests = found.origin == .tests || found.possibleTestFolder.map(testFolders.contains) == true
            return (file, isAmongTests || file.holdsTests ? .test : failure.map(LeftOutClass.Reason.unreadable))
        }
    }

    /// Reads a file. One that is refused still gives what can be made out in it, so that its classes can be named.
    private static func read(_ path: String) -> (file: ProjectFile, failure: Failure?) {
        do throws(Failure) {
            return (ProjectFile(path: path, text: try Files.text(at: path, limit: Limits.sourceBytes)), nil)
        } catch {
            let bytes = (try? Files.bytes(at: path, limit: mostBytesGlancedAt)) ?? []
            return (ProjectFile(path: path, text: String(decoding: bytes.filter { $0 != 0 }, as: UTF8.self)), error)
        }
    }

    /// The operation classes that `project` lacks, found by reading every file with every branch of each `#if`.
    private static func classes(among entries: [Entry], missingFrom present: [ProjectClass], of project: Project)
        -> [LeftOutClass]
    {
        let everything = Project(entries.map(\.file.withEveryBranch), trustsNames: project.trustsNames)
        // One that the branch which is taken declares too is not missing.
        var known = Set(present.map { [project.files[$0.file].path, $0.name] })
        return everything.operationClasses.compactMap { found in
            let (file, reason) = entries[found.file]
            guard known.insert([file.path, found.name]).inserted else { return nil }
            let base = found.lineageFiles.map { entries[$0] }.first { $0.reason != nil }
            let cause = reason ?? base.map { .inheritsFrom($0.file.path) } ?? .inactive
            return LeftOutClass(name: found.name, path: file.path, line: found.line, reason: cause)
        }
    }
}
