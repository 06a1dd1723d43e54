import PackagePlugin

/// Fails the build when a target imports one of the package's modules without declaring it.
///
/// SwiftPM lets a target import whatever happens to have been built, and its own check for this misses such imports.
@main
struct CheckImports: BuildToolPlugin {
    func createBuildCommands(context: PluginContext, target: Target) throws -> [Command] {
        let declared = target.dependencies.compactMap { if case .target(let target) = $0 { target.name } else { nil } }
        // Every target can find the toolchain's parser, and outside the tests only one may use it.
        let mayParse = target.name == "SwiftSource" || target.sourceModule?.kind == .test
        let parser = mayParse ? [] : ["SwiftParser", "SwiftSyntax"]
        let undeclared = context.package.targets.map(\.name).filter { !declared.contains($0) } + parser
        let sources = target.sourceModule?.sourceFiles(withSuffix: "swift").map(\.url) ?? []
        let stamp = context.pluginWorkDirectoryURL.appending(path: "ImportsChecked.swift")
        return [
            .buildCommand(
                displayName: "Checking the imports of \(target.name)",
                executable: try context.tool(named: "BuildTool").url,
                arguments: ["check-imports", stamp.path, undeclared.joined(separator: ",")] + sources.map(\.path),
                inputFiles: sources, outputFiles: [stamp])
        ]
    }
}
