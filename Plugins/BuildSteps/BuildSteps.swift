import Foundation
import PackagePlugin

/// Checks each target's imports, and writes the source that two of them need.
///
/// Scripts/build-step does the work. One plugin and a shell script are used because every plugin and every Swift tool
/// has to be compiled before the build can begin. The plugin is also started once for each target that names it, so the
/// imports of all are checked along with Embedded, which nearly every target needs.
@main
struct BuildSteps: BuildToolPlugin {
    /// The sources that oplab carries, and builds on the user's machine.
    let childFolders = ["Sources/Child", "Sources/Support/ProbeWire/include", "Sources/AsyncOperations"]
    /// These are not embedded, but a program that was built before they changed is out of date.
    let builderFolders = ["Sources/Engine/SwiftSource", "Sources/Engine/Building"]

    func createBuildCommands(context: PluginContext, target: Target) throws -> [Command] {
        let root = context.package.directoryURL
        let script = root.appending(path: "Scripts/build-step")
        func step(_ job: String, on inputs: [URL], arguments: [String]? = nil) -> Command {
            let output = context.pluginWorkDirectoryURL.appending(path: "\(job).swift")
            return .buildCommand(
                displayName: "Running \(job)", executable: URL(filePath: "/bin/sh"),
                arguments: [script.path, job, output.path, root.path] + (arguments ?? inputs.map(\.path)),
                inputFiles: inputs + [script],
                outputFiles: [output])
        }

        if target.name == "Diagnosis" {
            let rules = sources(of: target).filter { $0.deletingLastPathComponent().lastPathComponent == "Rules" }
            return [step("list-rules", on: rules.sorted { $0.path < $1.path })]
        }
        guard target.name == "Embedded" else { return [] }
        let targets = context.package.targets
        let checks = targets.flatMap { target in
            let undeclared = undeclaredModules(of: target, in: context.package).joined(separator: "|")
            return ["modules=\(undeclared)"] + sources(of: target).map(\.path)
        }
        return [
            step("check-imports", on: targets.flatMap(sources), arguments: checks),
            step("embed", on: files(in: ["Lessons", "Resources"] + childFolders, of: root)),
            step("fingerprint", on: files(in: childFolders + builderFolders, of: root)),
        ]
    }

    private func sources(of target: Target) -> [URL] {
        target.sourceModule?.sourceFiles(withSuffix: "swift").map(\.url) ?? []
    }

    /// The modules that a target may not import. SwiftPM lets it import whatever happens to have been built, and
    /// SwiftPM's own check for that misses such imports.
    private func undeclaredModules(of target: Target, in package: Package) -> [String] {
        let declared = target.dependencies.compactMap { if case .target(let target) = $0 { target.name } else { nil } }
        // Every target can find the toolchain's parser, and outside the tests only one may use it.
        let mayParse = target.name == "SwiftSource" || target.sourceModule?.kind == .test
        return package.targets.map(\.name).filter { !declared.contains($0) }
            + (mayParse ? [] : ["SwiftParser", "SwiftSyntax"])
    }

    private func files(in folders: [String], of root: URL) -> [URL] {
        let paths = folders.flatMap { folder in
            (FileManager.default.subpaths(atPath: root.appending(path: folder).path) ?? []).map { "\(folder)/\($0)" }
        }
        return paths.sorted().map { root.appending(path: $0) }.filter { file in
            !file.lastPathComponent.hasPrefix(".")
                && ["md", "swift", "c", "h", "txt", "html", "css", "js"].contains(file.pathExtension)
        }
    }
}
