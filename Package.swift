// swift-tools-version: 6.0
import Foundation
import PackageDescription

/// SwiftParser and SwiftSyntax come with the toolchain, in a folder that is on no search path. The library that is
/// running this manifest gives away which toolchain that is, whatever a version manager has put on PATH.
let parserFolder: String = {
    // String(contentsOfFile:) would stop after one page, since the file claims to be empty.
    let maps = FileHandle(forReadingAtPath: "/proc/self/maps")?.readDataToEndOfFile() ?? Data()
    let loaded = String(decoding: maps, as: UTF8.self)
    guard let line = loaded.split(separator: "\n").first(where: { $0.contains("/pm/ManifestAPI/") }),
        let start = line.firstIndex(of: "/"), let end = line.range(of: "/pm/ManifestAPI/")?.lowerBound
    else { return "/usr/lib/swift/host" }
    return line[start..<end] + "/host"
}()

/// Where the parser's interfaces are looked for. `make` names copies that are quicker to read than the toolchain's.
let parserInterfaces: [String] = [Context.environment["OPLAB_PARSER"], parserFolder].compactMap(\.self)

// Whatever imports SwiftSource must find the parser too. AsyncOperations must not have these, since SwiftPM lets no
// package depend on a product with unsafe flags.
let parserImport: SwiftSetting = .unsafeFlags(parserInterfaces.flatMap { ["-I", $0] })
// These checks take a tenth of the time of a run with many events. The tests, which build for debugging, keep them.
let uncheckedAccess: SwiftSetting = .unsafeFlags(["-enforce-exclusivity=unchecked"], .when(configuration: .release))

/// Every event of a run, or every byte of a file, a photo or a room's pages, passes through these modules. Optimizing
/// the others would double the time of the first build and gain little, so only `make install` and `make dist` do that.
let busyModules: Set<String> = [
    "Platform", "Processes", "SourceSpans", "Trace", "Diagnosis", "Watching", "SafeMarkup", "PhotoServer",
]
let optimizesEverything: Bool = Context.environment["OPLAB_OPTIMIZE"] == "all"

func settings(for module: String) -> [SwiftSetting] {
    let level = optimizesEverything ? "-O" : busyModules.contains(module) ? "-Osize" : "-Onone"
    return [parserImport, uncheckedAccess, .unsafeFlags([level], .when(configuration: .release))]
}

let parserLink: LinkerSetting = .unsafeFlags(["-L", parserFolder, "-Xlinker", "-rpath", "-Xlinker", parserFolder])

/// A Swift target in Sources/FOLDER/NAME. The build fails if it imports a module of this package that is not listed.
func module(
    _ name: String, in folder: String, imports: [String] = [], linking: [LinkerSetting] = [],
    plugins: [Target.PluginUsage] = []
) -> Target {
    .target(
        name: name, dependencies: imports.map { .target(name: $0) }, path: "Sources/\(folder)/\(name)",
        swiftSettings: settings(for: name), linkerSettings: linking, plugins: plugins)
}

func cModule(_ name: String, in folder: String, imports: [String] = [], links libraries: [String] = []) -> Target {
    .target(
        name: name, dependencies: imports.map { .target(name: $0) }, path: "Sources/\(folder)/\(name)",
        linkerSettings: libraries.map { .linkedLibrary($0) })
}

func tests(_ name: String, at path: String, imports: [String]) -> Target {
    .testTarget(
        name: name, dependencies: imports.map { .target(name: $0) }, path: "Tests/\(path)",
        swiftSettings: settings(for: name))
}

func unitTests(of name: String, imports: [String] = []) -> Target {
    tests("\(name)Tests", at: "Unit/\(name)", imports: [name, "TestSupport"] + imports)
}

// Each layer imports only from itself and from those above it here. docs/architecture.md says what each is for.

let support: [Target] = [
    // SwiftPM notices a new file only below a target, which is what the links to Lessons and Resources are for.
    .target(
        name: "Embedded", path: "Sources/Support/Embedded", exclude: ["Lessons", "Resources"],
        swiftSettings: settings(for: "Embedded"),
        plugins: ["BuildSteps"]),
    module("Messages", in: "Support", imports: ["Embedded"]),
    cModule("CSystem", in: "Support"),
    module("Platform", in: "Support", imports: ["CSystem", "Messages"]),
    module("Processes", in: "Support", imports: ["CSystem", "Messages", "Platform"]),
    cModule("ProbeWire", in: "Support"),
    cModule("CHTTP", in: "Support"),
    module("HTTP", in: "Support", imports: ["CHTTP", "Messages", "Platform"]),
    cModule("CEditLine", in: "Support", links: ["edit"]),
    .systemLibrary(name: "CMark", path: "Sources/Support/CMark", providers: [.apt(["libcmark-dev"])]),
    .systemLibrary(name: "CQREncode", path: "Sources/Support/CQREncode", providers: [.apt(["libqrencode-dev"])]),
]

// oplab carries the source of these and compiles it for the child. The build only checks them.
let child: [Target] = [
    cModule("ProbeCore", in: "Child", imports: ["ProbeWire"]),
    module("Probe", in: "Child", imports: ["ProbeCore"]),
    module("AppleShims", in: "Child"),
    module("ViewShims", in: "Child"),
    module("TestRunner", in: "Child"),
    cModule("CLabPhotos", in: "Child", links: ["png"]),
    module("LabPhotos", in: "Child", imports: ["CLabPhotos"]),
]

let model: [Target] = [
    module("SourceSpans", in: "Model"),
    module("Trace", in: "Model", imports: ["Messages", "SourceSpans"]),
    module("Diagnosis", in: "Model", imports: ["Messages", "SourceSpans", "Trace"], plugins: ["BuildSteps"]),
    module("Picture", in: "Model", imports: ["Diagnosis", "Messages", "Trace"]),
    module("Course", in: "Model", imports: ["CMark", "Diagnosis", "Embedded", "Messages", "Platform", "Trace"]),
]

let engine: [Target] = [
    // This lists Trace only to be built after it, when a processor is idle.
    module("SwiftSource", in: "Engine", imports: ["Messages", "SourceSpans", "Trace"], linking: [parserLink]),
    module("PhotoServer", in: "Engine", imports: ["CLabPhotos", "HTTP", "Messages", "Platform"]),
    module(
        "Building", in: "Engine",
        imports: ["Embedded", "Messages", "Platform", "Processes", "SourceSpans", "SwiftSource", "Trace"]),
    module(
        "Watching", in: "Engine",
        imports: ["Messages", "Platform", "ProbeWire", "Processes", "SwiftSource", "Trace"]),
    module(
        "Runner", in: "Engine",
        imports: [
            "Building", "Diagnosis", "Messages", "PhotoServer", "Platform", "ProbeWire", "Processes", "SourceSpans",
            "SwiftSource", "Trace", "Watching",
        ]),
    module(
        "Analysis", in: "Engine",
        imports: [
            "Building", "Course", "Diagnosis", "Embedded", "Messages", "Platform", "Runner", "SourceSpans",
            "SwiftSource", "Trace",
        ]),
]

let tutorial: Target = .target(
    name: "Tutorial",
    dependencies: [
        "Analysis", "Building", "Course", "Diagnosis", "Embedded", "Messages", "PhotoServer", "Platform", "Runner",
        "SwiftSource", "Trace",
    ], swiftSettings: settings(for: "Tutorial"))

let interface: [Target] = [
    module(
        "Views", in: "Interface",
        imports: [
            "Analysis", "Building", "CSystem", "Course", "Diagnosis", "Messages", "Picture", "Platform", "SwiftSource",
            "Trace",
            "Tutorial",
        ]),
    module("SafeMarkup", in: "Interface"),
    module(
        "Web", in: "Interface",
        imports: [
            "Analysis", "CQREncode", "Course", "Diagnosis", "Embedded", "Messages", "Picture", "Platform", "SafeMarkup",
            "Trace", "Tutorial", "Views",
        ]),
    module(
        "Server", in: "Interface",
        imports: [
            "Building", "CSystem", "Course", "Diagnosis", "Embedded", "HTTP", "Messages", "Platform", "Processes",
            "SafeMarkup", "Trace", "Tutorial", "Web",
        ]),
    module(
        "JSONLines", in: "Interface",
        imports: ["Analysis", "Course", "Diagnosis", "Messages", "Trace", "Tutorial", "Views"]),
    module(
        "TerminalUI", in: "Interface",
        imports: [
            "Analysis", "CEditLine", "CSystem", "Course", "JSONLines", "Messages", "Platform", "Processes",
            "SwiftSource", "Trace", "Tutorial", "Views",
        ]),
    .executableTarget(
        name: "oplab",
        dependencies: [
            "Analysis", "Building", "Course", "Diagnosis", "JSONLines", "Messages", "Platform", "Runner", "Server",
            "SwiftSource", "TerminalUI", "Trace", "Tutorial", "Views", "Web",
        ], path: "Sources/Interface/oplab", swiftSettings: settings(for: "oplab")),
]

#if compiler(>=6.1)
    let library: [Target] = [.target(name: "AsyncOperations")]
#else
    // The library's `nonisolated` needs Swift 6.1. oplab itself only carries its source, and adapts that.
    let library: [Target] = []
#endif
let libraryTests: [Target] = library.map { unitTests(of: $0.name) }

let buildPlugin: Target = .plugin(name: "BuildSteps", capability: .buildTool())

let testTiers: [Target] = [
    tests(
        "TestSupport", at: "TestSupport",
        imports: ["Course", "Diagnosis", "Messages", "Platform", "Processes", "Trace"]),
    unitTests(of: "Messages", imports: ["Platform"]),
    unitTests(of: "Platform", imports: ["Messages"]),
    unitTests(of: "HTTP"),
    unitTests(of: "Trace", imports: ["Messages", "SourceSpans"]),
    unitTests(of: "Diagnosis", imports: ["Messages", "SourceSpans", "Trace"]),
    unitTests(of: "Course", imports: ["Messages", "Platform", "Trace", "Views"]),
    unitTests(of: "SwiftSource", imports: ["Messages", "SourceSpans"]),
    unitTests(of: "Building", imports: ["Messages", "Platform", "SwiftSource", "Trace"]),
    unitTests(of: "Runner", imports: ["Building", "Platform", "Processes", "Trace", "Watching"]),
    unitTests(of: "Analysis", imports: ["Course", "Messages", "Platform", "SwiftSource", "Trace"]),
    unitTests(of: "Tutorial", imports: ["Building", "Course", "Messages", "Platform", "Trace"]),
    unitTests(of: "Views"),
    unitTests(of: "Web", imports: ["Course", "Platform", "SafeMarkup", "Views"]),
    unitTests(of: "Server", imports: ["Course", "Messages", "Platform", "Tutorial", "Views", "Web"]),
    tests(
        "EndToEnd", at: "EndToEnd",
        imports: [
            "Building", "Course", "Diagnosis", "HTTP", "Messages", "Picture", "Platform", "Processes", "Runner",
            "SafeMarkup", "TestSupport",
            "Trace", "Views", "Web",
        ]),
    tests("Packaging", at: "Packaging", imports: ["Building", "Course", "Platform", "Processes", "TestSupport"]),
]

let linuxTargets: [Target] = Array(
    [support, child, model, engine, [tutorial], interface, [buildPlugin], testTiers, libraryTests].joined())

/// Elsewhere an app can still depend on the library, and building oplab itself says what to do instead.
let otherTargets: [Target] = [.executableTarget(name: "oplab", path: "Sources/NeedsLinux")]

#if os(Linux)
    let isLinux = true
#else
    let isLinux = false
#endif

let package = Package(
    name: "oplab",
    products: [.executable(name: "oplab", targets: ["oplab"])]
        + library.map { .library(name: $0.name, targets: [$0.name]) },
    targets: library + (isLinux ? linuxTargets : otherTargets)
)
