import Messages
import Platform
import Trace

/// One page of an Xcode playground, with the Sources and Resources of the bundle and of the page.
struct Playground {
    private static let bundleEnding = ".playground"
    private static let pageEnding = ".xcplaygroundpage"
    static let endings: [String] = [bundleEnding, pageEnding]
    /// Older playgrounds spell it with a small letter, and a Mac's disk does not tell the two apart.
    private static let contentsName = "contents.swift"

    /// The folders that may hold Sources and Resources: the bundle, and then the page if it has pages.
    private let levels: [String]

    /// The page that a path names: a bundle, a page, or the Contents.swift of either. Nil for any other path.
    init?(at path: String) throws(Failure) {
        let isContents = Files.name(of: path).lowercased() == Self.contentsName
        let folder = Files.resolve(isContents ? Files.folder(of: path) : path)
        guard Files.isFolder(folder) else { return nil }
        if folder.hasSuffix(Self.pageEnding) {
            let bundle = Files.folder(of: Files.folder(of: folder))
            levels = bundle.hasSuffix(Self.bundleEnding) ? [bundle, folder] : [folder]
        } else if folder.hasSuffix(Self.bundleEnding) {
            levels = [folder] + (isContents ? [] : try Self.onlyPage(of: folder, named: path))
        } else {
            return nil
        }
    }

    /// The folder of a bundle's page, or none if it has no pages. Throws if it has several.
    private static func onlyPage(of bundle: String, named path: String) throws(Failure) -> [String] {
        let pages = Files.names(in: "\(bundle)/Pages").filter { $0.hasSuffix(pageEnding) && !$0.hasPrefix(".") }
        guard pages.count > 1 else { return pages.map { "\(bundle)/Pages/\($0)" } }
        let names = pages.map { "  " + $0.dropLast(pageEnding.count) }
        let example = quotedForShell("\(path)\(path.hasSuffix("/") ? "" : "/")Pages/\(pages[0])")
        throw Failure(
            ([tr("\(Files.name(of: bundle)) has \(pages.count) pages:")] + names).joined(separator: "\n"),
            fix: tr("Name one by its path, as in \(example)"))
    }

    /// The page's code, which comes first, and then each Sources folder as a module.
    func program() throws(Failure) -> Program {
        let page = levels[levels.count - 1]
        let contents = Files.names(in: page).first { $0.lowercased() == Self.contentsName } ?? "Contents.swift"
        var paths = ["\(page)/\(contents)"]
        var seen = Set(paths.map(Files.resolve))
        var modules: [Program.Module] = []
        for level in levels {
            let files = Self.files(below: "\(level)/Sources").filter {
                $0.hasSuffix(".swift") && seen.insert(Files.resolve($0)).inserted
            }
            if !files.isEmpty { modules.append(Program.Module(files: paths.count..<paths.count + files.count)) }
            paths += files
        }
        var program = try Program(paths: paths)
        program.title = Files.name(of: page)
        program.entryFile = 0
        program.modules = modules
        program.playgroundResources = levels.map { "\($0)/Resources" }.filter(Files.isFolder)
        return program
    }

    private static func files(below folder: String) -> [String] {
        Files.names(in: folder).filter { !$0.hasPrefix(".") }.flatMap { name in
            let path = "\(folder)/\(name)"
            return Files.isFolder(path) && !Files.isLink(path) ? files(below: path) : [path]
        }
    }
}
