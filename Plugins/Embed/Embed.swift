import Foundation
import PackagePlugin

/// Compiles the lessons, and the sources that oplab builds on the user's machine, into the binary.
@main
struct Embed: BuildToolPlugin {
    let childFolders = ["Sources/Child", "Sources/Support/ProbeWire/include", "Sources/AsyncOperations"]
    /// These are not embedded, but a program that was built before they changed is out of date.
    let builderFolders = ["Sources/Engine/SwiftSource", "Sources/Engine/Runner/Building"]

    func createBuildCommands(context: PluginContext, target: Target) throws -> [Command] {
        let root = context.package.directoryURL
        func command(_ job: String, named name: String, on folders: [String]) throws -> Command {
            let paths = folders.flatMap { folder in
                (FileManager.default.subpaths(atPath: root.appending(path: folder).path) ?? []).map {
                    "\(folder)/\($0)"
                }
            }.filter(isSource).sorted()
            let output = context.pluginWorkDirectoryURL.appending(path: "\(job).swift")
            return .buildCommand(
                displayName: name, executable: try context.tool(named: "BuildTool").url,
                arguments: [job, output.path, root.path] + paths, inputFiles: paths.map { root.appending(path: $0) },
                outputFiles: [output])
        }
        return [
            try command("embed", named: "Embedding lessons", on: ["Lessons", "Resources"] + childFolders),
            try command("fingerprint", named: "Fingerprinting the child", on: childFolders + builderFolders),
        ]
    }

    private func isSource(_ path: String) -> Bool {
        let url = URL(filePath: path)
        return !url.lastPathComponent.hasPrefix(".")
            && ["md", "swift", "c", "h", "txt", "html", "css", "js"].contains(url.pathExtension)
    }
}
