import Messages
import Platform
import SwiftSource

/// The Swift settings that a project gives to one of its files, and where they were read.
package struct ProjectSettings: Sendable {
    /// The settings, or nil if the project's file is damaged.
    package let swift: SwiftSettings?
    /// The name of the manifest or the Xcode project.
    private let origin: String

    /// Reads the nearest Package.swift or Xcode project above a file. Nil if there is none, or it does not have the file.
    package init?(governing path: String) throws(Failure) {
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
                (swift, origin) = (XcodeProject(at: "\(folder)/\(name)")?.settings(ofFileAt: inside), name)
                return
            }
            if names.contains("Package.swift") || names.contains(".git") { break }
        }
        return nil
    }

    /// Says what was taken from the project, unless the user has chosen otherwise for all of it.
    func note(overriddenBy choices: SwiftSettings) -> Message? {
        guard var taken = swift else {
            return Message(
                "\(origin) is damaged, so its Swift settings were not read. Look for a merge conflict in it.")
        }
        if choices.languageMode != nil { taken.languageMode = nil }
        if choices.defaultIsolation != nil { taken.defaultIsolation = nil }
        if taken.isApproachable == false { taken.isApproachable = nil }
        return taken == SwiftSettings() ? nil : Message("From \(origin): \(taken.summary).")
    }
}
