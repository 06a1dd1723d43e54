import Foundation
import PackagePlugin

/// Compiles the lessons, and the sources that oplab builds on the user's machine, into the binary.
@main
struct Embed: BuildToolPlugin {
    let folders = [
        "Lessons", "Resources", "Sources/Child", "Sources/Support/ProbeWire/include", "Sources/AsyncOperations",
    ]

    func createBuildCommands(context: PluginContext, target: Target) throws -> [Command] {
        let root = context.package.directoryURL
        let paths = folders.flatMap { folder in
            (FileManager.default.subpaths(atPath: root.appending(path: folder).path) ?? []).map { "\(folder)/\($0)" }
        }.filter(isSource).sorted()
        let output = context.pluginWorkDirectoryURL.appending(path: "Files.swift")
        return [
            .buildCommand(
                displayName: "Embedding lessons", executable: try context.tool(named: "BuildTool").url,
                arguments: ["embed", output.path, root.path] + paths,
                inputFiles: paths.map { root.appending(path: $0) },
                outputFiles: [output])
        ]
    }

    private func isSource(_ path: String) -> Bool {
        let url = URL(filePath: path)
        return !url.lastPathComponent.hasPrefix(".")
            && ["md", "swift", "c", "h", "txt", "html", "css", "js"].contains(url.pathExtension)
    }
}
