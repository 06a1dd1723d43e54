import Course
import FoundationEssentials
import Glibc
import Messages
import Platform

/// Keeps progress in a file, which several copies of oplab may share.
package final class ProgressStore {
    package private(set) var progress: LearnerProgress = LearnerProgress()
    private let folder: String
    private let name: String
    private let warn: (Failure) -> Void
    private var warned: [Failure] = []
    /// Changes that could not be written yet. They are tried again with the next one.
    private var unsaved: [(inout LearnerProgress) -> Void] = []

    /// Loads the saved progress. `warn` hears of each problem once, and none of them stops the lesson.
    package init(folder: String, name: String, warn: @escaping (Failure) -> Void) {
        self.folder = folder
        self.name = name
        self.warn = warn
        progress = load().progress
    }

    /// A random word that stands for this learner in their exports, made on first use. Nil if it cannot be kept.
    package var learnerID: String? {
        let path = "\(folder)/learner-id"
        _ = try? Files.create(Array(uniqueName().utf8), at: path)
        return try? Files.text(at: path)
    }

    /// Applies a change to what is on disk now, so that another copy's progress is kept.
    package func update(_ change: @escaping (inout LearnerProgress) -> Void) {
        change(&progress)
        unsaved.append(change)
        do {
            try FileLock.holding("\(folder)/\(name).json") {
                var (path, latest) = load()
                for change in unsaved { change(&latest) }
                try Files.write(readableJSON(latest), to: path)
                progress = latest
                unsaved = []
            }
        } catch {
            guard let failure = error as? Failure else { return }
            report(Failure(tr("Your progress is not being saved.") + " " + failure.cause, fix: failure.fix))
        }
    }

    /// Reads the progress file. One that cannot be read is left exactly as it is, and the next name is used instead.
    private func load() -> (path: String, progress: LearnerProgress) {
        struct Header: Decodable { let format: Int }
        var number = 1
        while true {
            let path = "\(folder)/\(name)\(number == 1 ? "" : "-\(number)").json"
            guard Files.exists(path) else { return (path, LearnerProgress()) }
            let data = Data(((try? Files.text(at: path, limit: 16 << 20)) ?? "").utf8)
            let format = (try? JSONDecoder().decode(Header.self, from: data))?.format
            if format == LearnerProgress.currentFormat,
                let progress = try? JSONDecoder().decode(LearnerProgress.self, from: data)
            {
                return (path, progress)
            }
            number += 1
            let kept = tr("It is left as it is, and progress is saved beside it in \(name)-\(number).json.")
            let isNewer = format ?? 0 > LearnerProgress.currentFormat
            report(Failure(isNewer ? tr("\(path) is from a newer oplab.") : tr("\(path) is damaged."), fix: kept))
        }
    }

    private func report(_ failure: Failure) {
        guard !warned.contains(failure) else { return }
        warned.append(failure)
        warn(failure)
    }
}
