import Foundation
import Platform
import Testing

@testable import TestSupport

/// What make and the launcher ask of Docker or Podman, which are stand-ins here. `make test-platforms` uses a real one.
struct ContainerTests {
    let sandbox: Sandbox

    init() throws {
        // In oplab's own image, TMPDIR is a folder that the launcher refuses to share.
        sandbox = try Sandbox(in: "/tmp")
        try sandbox.install("uname", "echo Darwin")
        sandbox.environment["OPLAB_ENGINE"] = "\(sandbox.home)/bin/podman \(sandbox.home)/bin/docker"
        sandbox.environment["MAKEFLAGS"] = ""
    }

    /// An engine that prints the words of its `run`, one a line. Like Docker when it is paused, it inspects no image.
    func install(engine: String, isRunning: Bool = true, hasImage: Bool = true) throws {
        try sandbox.install(
            engine,
            "\(isRunning) || exit 1; case $1 in image) false ;; images) \(hasImage ? "echo 1a2b" : "true") ;; build | pull) [ ! -e ~/offline ] && echo built ;; run) printf '%s\\n' \"$@\" ;; esac"
        )
    }

    func make(_ target: String) async throws -> Sandbox.Result {
        try await sandbox.shell("make -s -C '\(repository)' \(target)")
    }

    func launch(in folder: String, _ words: String = "") async throws -> Sandbox.Result {
        try await sandbox.shell("mkdir -p '\(folder)' && cd '\(folder)' && '\(repository)/Scripts/launcher' \(words)")
    }

    @Test(arguments: ["run", "test"])
    func withNoEngineMakeSaysWhatToInstall(_ target: String) async throws {
        let result = try await make(target)
        #expect(result.status != 0 && result.said.contains("Install Docker Desktop"))
    }

    @Test func anEngineThatIsStoppedIsNamedOrPassedOver() async throws {
        try install(engine: "podman", isRunning: false)
        #expect(try await make("run").said.contains("podman is installed but does not answer"))
        #expect(try await launch(in: ".").said.contains("neither Docker nor Podman is running"))
        try install(engine: "docker")
        let result = try await make("test")
        #expect(result.errors.contains(/^oplab needs Linux, so this uses .*docker.*\nbuilt/))
        #expect(result.output.contains("oplab-checkout\nmake\ntest\n"))
    }

    @Test func aMissingImageSaysHowToBuildIt() async throws {
        try install(engine: "docker", hasImage: false)
        let result = try await launch(in: ".")
        #expect(result.status == 2 && result.said.contains("Run make build"))
    }

    @Test func theLauncherPassesWordsAsTheyAreAndSharesEachFolderOnce() async throws {
        try install(engine: "docker")
        let elsewhere = "/dev/shm/oplab-test-\(uniqueName()) $(x)"
        defer { Files.remove(elsewhere) }
        let words = try await launch(in: elsewhere, "run 'my file.swift' '$(x)' ''").output.components(
            separatedBy: "\n")
        func values(of option: String) -> [String] { zip(words, words.dropFirst()).filter { $0.0 == option }.map(\.1) }
        let own = ["oplab-work", "state/oplab"].map { "\(sandbox.home)/\($0)" }
        #expect(words.suffix(5) == ["run", "my file.swift", "$(x)", "", ""])
        #expect(Set(values(of: "--volume")) == Set((own + [elsewhere]).map { "\(Files.resolve($0)):\($0)" }))
        #expect(values(of: "--workdir") == [elsewhere])
        #expect(values(of: "--user") == ["\(getuid()):\(getgid())"])
        #expect(values(of: "--env").contains("LANG") && !words.contains("--tty"))
    }

    @Test(arguments: [
        ("", ["oplab-work", "state/oplab"]), ("--lang ko run a.swift", ["a.swift", "oplab-work", "state/oplab"]),
        ("check App/App.xcodeproj --class a.swift", ["App:ro"]), ("--json check ./a.swift", ["a.swift:ro"]),
        ("serve --room", ["oplab-room"]), ("serve --room june --lessons=App", ["App", "june"]), ("--version", []),
        ("export 4 --output App/new/a.html", ["App", "oplab-work", "state/oplab"]),
    ])
    func fromTheHomeFolderOnlyWhatTheCommandNeedsIsShared(_ words: String, _ shared: [String]) async throws {
        try install(engine: "docker")
        for name in ["a.swift", "App/App.xcodeproj/project.pbxproj"] { try sandbox.write(name, "") }
        let output = try await launch(in: ".", words).output
        let targets = output.matches(of: /--volume\n[^:]*:(.*)/).map { $0.1.replacing(sandbox.home + "/", with: "") }
        #expect(targets.map { String($0) }.sorted() == shared)
        #expect(output.contains("--workdir\n\(sandbox.home)\(words.isEmpty ? "/oplab-work" : "")\n"))
    }

    @Test(arguments: ["new-lesson", "generate examples out", "repl a.swift"])
    func theFolderThatIsWrittenToIsSharedAndNothingInItApart(_ words: String) async throws {
        try install(engine: "docker")
        try sandbox.write("here/a.swift", "")
        let volumes = try await launch(in: "here", words).output.matches(of: /--volume\n[^:]*:(.*)/).map(\.1)
        #expect(volumes.filter { $0.contains("/here") } == ["\(sandbox.home)/here"])
    }

    @Test func theLauncherTakesNoFlagForAnOptionWithAValue() async throws {
        let sources = try await sandbox.shell("grep -rh @Flag '\(repository)/Sources/Interface'").output
        let flags = Set(sources.matches(of: /@Flag\("([a-z-]+)"/).map(\.1))
        let launcher = try Files.text(at: "\(repository)/Scripts/launcher")
        #expect(flags.count > 5 && flags.filter { !launcher.contains(":--\($0)") } == [])
    }

    @Test(arguments: [("xterm-ghostty", "xterm-256color"), ("xterm-kitty", "xterm-256color"), ("dumb", "dumb")])
    func theContainerGetsATerminalThatItKnows(_ term: String, _ passed: String) async throws {
        try install(engine: "docker")
        sandbox.environment["TERM"] = term
        #expect(try await launch(in: ".").output.contains("--env\nTERM=\(passed)\n"))
    }

    @Test func theImageIsBuiltOnlyAfterAChangeAndServesWithNoNetwork() async throws {
        try install(engine: "docker")
        _ = try await sandbox.shell("cd '\(repository)' && cp -r Scripts Makefile Containerfile Package.swift ~")
        for folder in ["Lessons", "Plugins", "Resources", "Sources"] { try sandbox.write("\(folder)/file", "") }
        func run() async throws -> Sandbox.Result { try await sandbox.shell("make -s run") }
        #expect(try await run().errors.contains("\nbuilt\n"))
        #expect(try await run().errors.isEmpty)
        try sandbox.write("Sources/file", "changed")
        try sandbox.write("offline", "")
        let offline = try await run()
        #expect(offline.status == 0 && offline.said.contains("built earlier"))
        Files.remove("\(sandbox.home)/offline")
        #expect(try await run().errors.contains("\nbuilt\n"))
    }

    @Test func aLinkOrAnArgumentThatLeadsElsewhereIsFollowed() async throws {
        try install(engine: "docker")
        let elsewhere = "/dev/shm/oplab-test-\(uniqueName())"
        defer { Files.remove(elsewhere) }
        for name in ["work", "pages"] { try Files.makeFolder("\(elsewhere)/\(name)") }
        symlink("\(elsewhere)/work", "\(sandbox.home)/oplab-work")
        let output = try await launch(in: ".", "export /etc/passwd --output \(elsewhere)/pages/a.html").output
        for name in ["work", "pages"] { #expect(output.contains("\n\(elsewhere)/\(name):\(elsewhere)/\(name)\n")) }
        #expect(!output.contains(":/etc"))
    }

    @Test(arguments: [
        ("serve", "127.0.0.1:8642:8642"), ("--lang ko serve --port=9000 --host 10.0.0.2", "127.0.0.1:9000:9000"),
        ("serve --room", "127.0.0.1:8642:8642"), ("serve --room --host=10.0.0.2 --port 80", "10.0.0.2:80:80"),
        ("serve --host workshop.local --room", "8642:8642"),
    ])
    func servePublishesItsPortAndOnlyARoomBeyondLoopback(_ words: String, _ published: String) async throws {
        try install(engine: "docker")
        let output = try await launch(in: ".", words).output
        #expect(output.contains("--publish\n\(published)\n"))
        #expect(output.contains("systempaths=unconfined") == words.contains("--room"))
    }

    @Test func onlyServeWithAPortOfItsOwnIsPublished() async throws {
        try install(engine: "docker")
        #expect(try await !launch(in: ".", "help serve").output.contains("--publish"))
        let result = try await launch(in: ".", "serve --port 0")
        #expect(result.status == 2 && result.said.contains("--port 8080"))
    }

    @Test(arguments: ["/", "/usr"])
    func aFolderThatWouldHideTheContainersOwnIsRefused(_ folder: String) async throws {
        try install(engine: "docker")
        let result = try await launch(in: folder)
        #expect(result.status == 2 && result.said.contains("cannot be shared"))
    }
}
