import Foundation

/// A scrolling list in the terminal, with the few parts of a table view that loading rows needs.
@MainActor
public final class ListView {
    /// What one row shows.
    public struct Cell: Sendable {
        let title: String
        let status: String
        let image: Image?

        public init(title: String, status: String, image: Image? = nil) {
            self.title = title
            self.status = status
            self.image = image
        }
    }

    /// One step of a script that stands in for a finger.
    public enum Gesture: Sendable {
        case wait(TimeInterval)
        /// A drag down the list, or up it for a negative number.
        case drag(rows: Int)
    }

    /// The closure that gives a row's cell. It is called as the row comes into view, and again when it is reloaded.
    public var cellForRow: (Int) -> Cell = { Cell(title: "\($0)", status: "") }
    public var willBeginDragging: () -> Void = {}
    public var didEndDragging: () -> Void = {}
    public private(set) var visibleRows: Range<Int>
    public private(set) var isDragging: Bool = false

    /// How long a scripted drag takes over each row.
    private static let secondsPerRow = 0.04
    /// How long the keys must pause for a drag to end.
    private static let keyPauseSeconds = 0.7
    private static let thumbnailColumns = 12
    private static let thumbnailPixels = 90
    private static let titleColumns = 16
    /// The dark grey thumbnail of a row that has no image.
    private static let blankThumbnail = String(repeating: "303030", count: thumbnailColumns * 2)

    private let rowCount: Int
    private var rows: [Int: Row] = [:]
    private var isPresented = false
    /// How many keys have been pressed, so that a timer can tell whether its key was the last.
    private var keyCount = 0

    public init(rowCount: Int, visibleRows: Int = 6) {
        self.rowCount = rowCount
        self.visibleRows = 0..<min(visibleRows, rowCount)
    }

    /// Asks for a row's cell again, if the row is in view.
    public func reloadRow(_ row: Int) {
        guard isPresented, visibleRows.contains(row) else { return }
        load(row)
        redraw()
    }

    /// Shows the list and plays the gestures, or follows the learner's keys when oplab passes them on.
    public func present(_ gestures: [Gesture], completion: @escaping @MainActor () -> Void = {}) {
        isPresented = true
        for row in visibleRows { load(row) }
        redraw()
        let end: @MainActor () -> Void = { [self] in
            endDragging()
            redraw(transient: false)
            isPresented = false
            completion()
        }
        guard ProcessInfo.processInfo.environment["OPLAB_KEYS"] != nil else { return play(gestures[...], then: end) }
        Thread.detachNewThread { [self] in
            while let step = readLine().flatMap({ Int($0) }) {
                DispatchQueue.main.async { self.scrollForKey(by: step) }
            }
            DispatchQueue.main.async { end() }
        }
    }

    /// Plays the first gesture, or one row of a drag, and then the rest.
    private func play(_ gestures: ArraySlice<Gesture>, then end: @escaping @MainActor () -> Void) {
        switch gestures.first {
        case nil: end()
        case .wait(let seconds): after(seconds) { self.play(gestures.dropFirst(), then: end) }
        case .drag(rows: 0):
            endDragging()
            play(gestures.dropFirst(), then: end)
        case .drag(let rows):
            if !isDragging { redraw(transient: false) }
            scroll(by: rows.signum())
            after(Self.secondsPerRow) {
                self.play([.drag(rows: rows - rows.signum())] + gestures.dropFirst(), then: end)
            }
        }
    }

    /// Scrolls, and ends the drag once the keys have paused, since a terminal does not report a key's release.
    private func scrollForKey(by step: Int) {
        scroll(by: step)
        keyCount += 1
        after(Self.keyPauseSeconds) { [self, keyCount] in if keyCount == self.keyCount { endDragging() } }
    }

    /// Moves the list as part of a drag, and loads the rows that come into view.
    private func scroll(by step: Int) {
        if !isDragging {
            isDragging = true
            willBeginDragging()
        }
        let before = visibleRows
        let first = min(max(before.lowerBound + step, 0), rowCount - before.count)
        visibleRows = first..<first + before.count
        for row in visibleRows where !before.contains(row) { load(row) }
        redraw()
    }

    private func endDragging() {
        guard isDragging else { return }
        isDragging = false
        didEndDragging()
        redraw()
    }

    /// Asks for a row's cell, and lays it out.
    private func load(_ row: Int) {
        let cell = cellForRow(row)
        let thumbnail = cell.image?.cells(columns: Self.thumbnailColumns, rows: 1).first ?? Self.blankThumbnail
        let number = "\(row)".count < 2 ? " \(row)" : "\(row)"
        let title = cell.title.padding(toLength: Self.titleColumns, withPad: " ", startingAt: 0)
        let pictures = encodedIfWanted(cell.image.map { [$0.shrunk(toWidth: Self.thumbnailPixels)] } ?? [])
        rows[row] = Row(pixels: thumbnail, text: "\(number)  \(title) \(cell.status)", pictures: pictures)
    }

    private func redraw(transient: Bool = true) {
        guard isPresented else { return }
        draw([Row(text: "isDragging: \(isDragging)")] + visibleRows.compactMap { rows[$0] }, transient: transient)
    }

    private func after(_ seconds: TimeInterval, _ body: @escaping @MainActor () -> Void) {
        DispatchQueue.main.asyncAfter(deadline: .now() + seconds) { body() }
    }
}
