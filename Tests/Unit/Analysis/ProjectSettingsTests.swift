import Analysis
import SwiftSource
import Testing

@testable import TestSupport

struct ProjectSettingsTests {
    let sandbox: Sandbox

    init() throws { sandbox = try Sandbox() }

    func settings(of file: String) throws -> SwiftSettings? {
        try ProjectSettings.governing([sandbox.write(file, "")])[0]?.swift
    }

    /// An app and a framework, whose Debug configuration has an xcconfig.
    let project = """
        // !$*UTF8*$!
        { objects = {
            P = { isa = PBXProject; buildConfigurationList = PL; };
            PL = { isa = XCConfigurationList; buildConfigurations = (PR, PD); };
            PR = { isa = XCBuildConfiguration; name = Release; buildSettings = { SWIFT_VERSION = 6.0; }; };
            PD = { isa = XCBuildConfiguration; name = Debug; buildSettings = { SWIFT_VERSION = 5.0; PATHS = (a, b); }; };
            A = { isa = PBXNativeTarget; productType = "com.apple.product-type.application"; buildConfigurationList = AL; };
            AL = { isa = XCConfigurationList; buildConfigurations = (AD); };
            AD /* Debug */ = { isa = XCBuildConfiguration; name = Debug; buildSettings = {
                SWIFT_DEFAULT_ACTOR_ISOLATION = MainActor; SWIFT_APPROACHABLE_CONCURRENCY = YES; }; };
            K = { isa = PBXNativeTarget; buildConfigurationList = KL; fileSystemSynchronizedGroups = (KG); };
            KG = { isa = PBXFileSystemSynchronizedRootGroup; path = Kit; };
            KL = { isa = XCConfigurationList; buildConfigurations = (KD); };
            KD = { isa = XCBuildConfiguration; name = Debug; baseConfigurationReference = F;
                buildSettings = { SWIFT_VERSION = "$(inherited)"; }; };
            G = { isa = PBXGroup; path = Config; children = (F); };
            F = { isa = PBXFileReference; path = Kit.xcconfig; };
        }; }
        """

    @Test(.enabled(if: XcodeProject.isFormatKnown, "needs a Foundation that reads Xcode's projects"))
    func eachTargetOfAnXcodeProjectHasItsOwn() throws {
        try sandbox.write("Shop/Shop.xcodeproj/project.pbxproj", project)
        try sandbox.write("Shop/Config/Kit.xcconfig", "#include \"Base.xcconfig\"\r\n// SWIFT_VERSION = 5\r\n")
        try sandbox.write(
            "Shop/Config/Base.xcconfig", "#include \"Kit.xcconfig\"\nMODE = 6.0\nSWIFT_VERSION = $(MODE) // latest")
        #expect(
            try settings(of: "Shop/App/Job.swift")
                == SwiftSettings(languageMode: 5, defaultIsolation: .mainActor, isApproachable: true))
        #expect(try settings(of: "Shop/Kit/Job.swift") == SwiftSettings(languageMode: 6))
    }

    @Test func aDamagedProjectNeverStopsACheck() throws {
        for seed in rounds(50) {
            var random = Seeded(state: seed)
            try sandbox.write(
                "Shop/Shop.xcodeproj/project.pbxproj", random.mutate(project, inserting: ["<<<<<<<", "{", "G", ";"]))
            #expect(try ProjectSettings.governing([sandbox.write("Shop/App/Job.swift", "")])[0] != nil)
        }
    }

    @Test func eachTargetOfAPackageHasItsOwn() throws {
        try sandbox.write(
            "Kit/Package.swift",
            """
            // swift-tools-version: 6.2
            let interface: [SwiftSetting] = [.defaultIsolation(MainActor.self), .enableUpcomingFeature("NonisolatedNonsendingByDefault")]
            let package = Package(name: "Kit", targets: [
                .target(name: "Screens", dependencies: [.target(name: "Old")], swiftSettings: interface),
                .target(name: "Old", path: "./Legacy", swiftSettings: [.swiftLanguageMode(.v5), .defaultIsolation(nil)]),
            ])
            """)
        #expect(
            try settings(of: "Kit/Sources/Screens/A.swift")
                == SwiftSettings(languageMode: 6, defaultIsolation: .mainActor, isApproachable: true))
        #expect(
            try settings(of: "Kit/Legacy/A.swift") == SwiftSettings(languageMode: 5, defaultIsolation: .nonisolated))
        #expect(try settings(of: "Kit/Examples/A.swift") == nil)
    }
}
