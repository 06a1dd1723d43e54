extension Image {
    /// Keeps a band below the middle sharp, and blurs more and more toward the top and the bottom.
    public func tiltShifted() -> Image {
        let radii = (0..<height).map(blurRadius(atRow:))
        // Blurring across and then down is much cheaper than averaging a square at each point.
        let across = mapPixels { x, y in average(columns: x - radii[y]..<x + radii[y] + 1, rows: y..<y + 1) }
        return mapPixels { x, y in across.average(columns: x..<x + 1, rows: y - radii[y]..<y + radii[y] + 1) }
    }

    /// Keeps each pixel's brightness, in the browns of an old print.
    public func sepia() -> Image {
        let brightnessWeights = SIMD3<Float>(0.3, 0.59, 0.11)
        let brown = SIMD3<Float>(1.18, 0.96, 0.68)
        return mapPixels { x, y in brown * (self[x, y] * brightnessWeights).sum() }
    }

    /// How many pixels the tilt-shift blurs to each side.
    private func blurRadius(atRow y: Int) -> Int {
        // These three are fractions of the height.
        let bandCentre: Float = 0.58
        let bandHalfHeight: Float = 0.1
        let fadeHeight: Float = 0.25
        let heightToRadiusRatio: Float = 12
        let distance = abs(Float(y) / Float(height) - bandCentre)
        let strength = min(max((distance - bandHalfHeight) / fadeHeight, 0), 1)
        return Int(strength * Float(height) / heightToRadiusRatio)
    }
}
