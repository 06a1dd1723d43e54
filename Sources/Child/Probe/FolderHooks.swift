import Foundation

// Linux has no Library folder, where iOS has one in the app's home. Foundation finds the other folders of that home
// through the environment.

private var libraryFolder: URL { URL(filePath: NSHomeDirectory()).appending(path: "Library/") }

extension FileManager {
    @_silgen_name(
        "__real_$s20FoundationEssentials11FileManagerC4urls3for2inSayAA3URLVGAC19SearchPathDirectoryO_AC0iJ10DomainMaskVtF"
    )
    private func realURLs(_ directory: SearchPathDirectory, _ domains: SearchPathDomainMask) -> [URL]

    @_silgen_name(
        "__wrap_$s20FoundationEssentials11FileManagerC4urls3for2inSayAA3URLVGAC19SearchPathDirectoryO_AC0iJ10DomainMaskVtF"
    )
    public func wrappedURLs(_ directory: SearchPathDirectory, _ domains: SearchPathDomainMask) -> [URL] {
        directory.isLibrary(in: domains) ? [libraryFolder] : realURLs(directory, domains)
    }

    @_silgen_name(
        "__real_$s20FoundationEssentials11FileManagerC3url3for2in14appropriateFor6createAA3URLVAC19SearchPathDirectoryO_AC0lM10DomainMaskVAJSgSbtKF"
    )
    private func realURL(
        _ directory: SearchPathDirectory, _ domain: SearchPathDomainMask, _ near: URL?, _ creates: Bool
    )
        throws -> URL

    @_silgen_name(
        "__wrap_$s20FoundationEssentials11FileManagerC3url3for2in14appropriateFor6createAA3URLVAC19SearchPathDirectoryO_AC0lM10DomainMaskVAJSgSbtKF"
    )
    public func wrappedURL(
        _ directory: SearchPathDirectory, _ domain: SearchPathDomainMask, _ near: URL?, _ creates: Bool
    ) throws -> URL {
        try directory.isLibrary(in: domain) ? libraryFolder : realURL(directory, domain, near, creates)
    }
}

@_silgen_name(
    "__real_$s10Foundation35NSSearchPathForDirectoriesInDomainsySaySSG0A10Essentials11FileManagerC06SearchC9DirectoryO_AF0kC10DomainMaskVSbtF"
)
private func realSearchPath(
    _ directory: FileManager.SearchPathDirectory, _ domains: FileManager.SearchPathDomainMask, _ expandsTilde: Bool
) -> [String]

@_silgen_name(
    "__wrap_$s10Foundation35NSSearchPathForDirectoriesInDomainsySaySSG0A10Essentials11FileManagerC06SearchC9DirectoryO_AF0kC10DomainMaskVSbtF"
)
public func wrappedSearchPath(
    _ directory: FileManager.SearchPathDirectory, _ domains: FileManager.SearchPathDomainMask, _ expandsTilde: Bool
) -> [String] {
    guard directory.isLibrary(in: domains) else { return realSearchPath(directory, domains, expandsTilde) }
    return [expandsTilde ? libraryFolder.path : "~/Library"]
}

extension FileManager.SearchPathDirectory {
    fileprivate func isLibrary(in domains: FileManager.SearchPathDomainMask) -> Bool {
        self == .libraryDirectory && domains.contains(.userDomainMask)
    }
}
