import Foundation
import PackagePlugin

/// Checks each target's imports, and writes the source that two of them need.
///
/// Scripts/build-step does the work. One plugin and a shell script are used because every plugin and every Swift tool
/// has to be compiled before the build can begin.
@main
struct BuildSteps: BuildToolPlugin {
    /// The sources that oplab carries, and builds on the user's machine.
    let childFolders = ["Sources/Child", "Sources/Support/ProbeWire/include", "Sources/AsyncOperations"]
    /// These are not embedded, but a program that was built before they changed is out of date.
    let builderFolders = ["Sources/Engine/SwiftSource", "Sources/Engine/Building"]

    func createBuildCommands(context: PluginContext, target: Target) throws -> [Command] {
        let root = context.package.directoryURL
        let script = root.appending(path: "Scripts/build-step")
        func step(_ job: String, _ setting: String, on inputs: [URL]) -> Command {
            let output = context.pluginWorkDirectoryURL.appending(path: "\(job).swift")
            return .buildCommand(
                displayName: "Running \(job) for \(target.name)", executable: URL(filePath: "/bin/sh"),
                arguments: [script.path, job, output.path, setting] + inputs.map(\.path), inputFiles: inputs + [script],
                outputFiles: [output])
        }

        let sources = target.sourceModule?.sourceFiles(withSuffix: "swift").map(\.url) ?? []
        let undeclared = undeclaredModules(of: target, in: context.package).joined(separator: "|")
        var steps = [step("check-imports", undeclared, on: sources)]
        if target.name == "Embedded" {
            steps.append(step("embed", root.path, on: files(in: ["Lessons", "Resources"] + childFolders, of: root)))
            steps.append(step("fingerprint", root.path, on: files(in: childFolders + builderFolders, of: root)))
        }
        if target.name == "Diagnosis" {
            let rules = sources.filter { $0.deletingLastPathComponent().lastPathComponent == "Rules" }
            steps.append(step("list-rules", root.path, on: rules.sorted { $0.path < $1.path }))
        }
        return steps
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
