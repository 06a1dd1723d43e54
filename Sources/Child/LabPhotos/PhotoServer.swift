import Foundation
import FoundationNetworking

/// The web server that oplab starts on this machine for each run.
public enum PhotoServer {
    /// The address of a file on the server.
    public static func url(_ path: String) -> URL {
        guard let address = ProcessInfo.processInfo.environment["OPLAB_PHOTO_SERVER"], let root = URL(string: address)
        else { fatalError("the photo server runs only under oplab") }
        return root.appending(path: path)
    }

    /// Downloads and parses a property list, and blocks until it is there.
    public static func propertyList(_ name: String) throws -> Any {
        try PropertyListSerialization.propertyList(from: Data(contentsOf: url(name)), format: nil)
    }
}
