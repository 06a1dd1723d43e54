import Glibc
import Messages
import Platform

/// Where one run may write, and what becomes of that afterwards.
final class RunFiles {
    /// The run's temporary folder, which is removed with it.
    let scratch: RunFolder
    private let access: RunOptions.FileAccess
    private let home: AppHome
    /// The home's folder, if it is one to keep once it has files.
    private var lasting: RunFolder?
    /// The folder that stands for a playground's main bundle.
    private var bundle: String?

    /// `resources` are the folders of a playground's resources.
    init(_ access: RunOptions.FileAccess, resources: [String]? = nil) throws(Failure) {
        self.access = access
        scratch = try RunFolder()
        let chosen = access == .confined ? nil : Environment.value(AppHome.variable)
        if chosen == nil, access == .keepingHome { lasting = try RunFolder(mayBeKept: true) }
        home = try AppHome(at: chosen ?? lasting?.path ?? "\(scratch.path)/home")
        guard let resources else { return }
        let bundle = "\(scratch.path)/bundle"
        try Files.makeFolder(bundle)
        // The first link of a name stays, so a page's file hides the playground's.
        for folder in resources.reversed() {
            for name in Files.names(in: folder) { symlink("\(folder)/\(name)", "\(bundle)/\(name)") }
        }
        self.bundle = bundle
    }

    /// The environment variables that tell the child where it may write.
    var environment: [String: String] {
        var variables = home.environment
        if access == .confined { variables["OPLAB_SCRATCH"] = scratch.path }
        variables["OPLAB_RESOURCES"] = bundle
        return variables
    }

    /// The child's current folder, or nil for oplab's. A confined one's relative paths must lead somewhere harmless.
    var currentFolder: String? { access == .confined ? home.environment["HOME"] : nil }

    /// The home's path, once it is being kept.
    var keptHome: String? { lasting?.isKept == true ? lasting?.path : nil }

    /// Keeps the home if the program has written there. It gives the home's path the first time, and otherwise nil.
    func keepHomeIfUsed() -> String? {
        guard let lasting, !lasting.isKept, AppHome.hasFiles(at: lasting.path) else { return nil }
        lasting.isKept = true
        return lasting.path
    }
}

extension Message {
    /// Says where a run's home was kept.
    package static func filesKept(in home: String) -> Message {
        Message("The files that it wrote are in \(Environment.abbreviatingHome(home))")
    }
}
