import PackagePlugin

/// Lists the files in the target's Rules folder as `allRules`, so that a new finding needs registering nowhere.
@main
struct ListRules: BuildToolPlugin {
    func createBuildCommands(context: PluginContext, target: Target) throws -> [Command] {
        let sources = target.sourceModule?.sourceFiles(withSuffix: "swift").map(\.url) ?? []
        let rules = sources.filter { $0.deletingLastPathComponent().lastPathComponent == "Rules" }
        let output = context.pluginWorkDirectoryURL.appending(path: "AllRules.swift")
        return [
            .buildCommand(
                displayName: "Listing the rules", executable: try context.tool(named: "BuildTool").url,
                arguments: ["list-rules", output.path] + rules.map(\.path).sorted(), inputFiles: rules,
                outputFiles: [output])
        ]
    }
}
