import Messages
import Platform
import SwiftSource

/// The Swift settings that a project gives to one of its files, and where they were read.
package struct ProjectSettings: Sendable {
    /// The settings, or nil if the project's file cannot be read.
    package let swift: SwiftSettings?
    /// The name of the manifest or the Xcode project.
    private let origin: String

    /// Reads the nearest Package.swift or Xcode project above each file. Nil where there is none, or it lacks the file.
    package static func governing(_ paths: [String]) throws -> [ProjectSettings?] {
        // A large project takes seconds to read, so each is read once.
        var projects: [String: XcodeProject?] = [:]
        return try paths.map { try ProjectSettings(governing: $0, among: &projects) }
    }

    private init?(governing path: String, among projects: inout [String: XcodeProject?]) throws(Failure) {
        let file = Files.resolve(path)
        for folder in sequence(first: Files.folder(of: file), next: { $0 == "/" ? nil : Files.folder(of: $0) }) {
            let names = Files.names(in: folder)
            let inside = String(file.dropFirst(folder == "/" ? 1 : folder.count + 1))
            if names.contains("Package.swift") {
                let manifest = try PackageManifest(Files.text(at: "\(folder)/Package.swift"))
                if let settings = manifest.settings(ofFileAt: inside) {
                    (swift, origin) = (settings, "Package.swift")
                    return
                }
            }
            if let name = names.first(where: {
                $0.hasSuffix(".xcodeproj") && Files.exists("\(folder)/\($0)/project.pbxproj")
            }) {
                let project = projects["\(folder)/\(name)"] ?? XcodeProject(at: "\(folder)/\(name)")
                projects["\(folder)/\(name)"] = project
                (swift, origin) = (project?.settings(ofFileAt: inside), name)
                return
            }
            if names.contains("Package.swift") || names.contains(".git") { break }
        }
        return nil
    }

    /// Says what was taken from the project, unless the user has chosen otherwise for all of it.
    func note(overriddenBy choices: SwiftSettings) -> Message? {
        guard var taken = swift else {
            guard XcodeProject.isFormatKnown else {
                return Message(
                    "\(origin) was not read, since oplab was built with a Swift that is too old for its format. Give --swift-version yourself, or build oplab with Swift 6.3."
                )
            }
            return Message(
                "\(origin) is damaged, so its Swift settings were not read. Look for a merge conflict in it.")
        }
        if choices.languageMode != nil { taken.languageMode = nil }
        if choices.defaultIsolation != nil { taken.defaultIsolation = nil }
        if taken.isApproachable == false { taken.isApproachable = nil }
        return taken == SwiftSettings() ? nil : Message("From \(origin): \(taken.summary).")
    }
}
