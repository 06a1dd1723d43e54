// libpng's sizes are macros, which Swift cannot use.
#include "png_coding.h"
#include <png.h>
#include <stdbool.h>
#include <stdlib.h>

/// A larger picture is refused, so that a damaged header cannot ask for gigabytes.
enum { longest_side = 8192 };

uint8_t *png_decode_rgb(const uint8_t *png, size_t length, int *width, int *height) {
    png_image image = {.version = PNG_IMAGE_VERSION};
    if (!png_image_begin_read_from_memory(&image, png, length)) return NULL;
    image.format = PNG_FORMAT_RGB;
    bool is_small_enough = image.width <= longest_side && image.height <= longest_side;
    uint8_t *pixels = is_small_enough ? calloc(PNG_IMAGE_SIZE(image), 1) : NULL;
    if (!pixels || !png_image_finish_read(&image, NULL, pixels, 0, NULL)) {
        png_image_free(&image);
        free(pixels);
        return NULL;
    }
    *width = (int)image.width;
    *height = (int)image.height;
    return pixels;
}

uint8_t *png_encode_rgb(const uint8_t *pixels, int width, int height, size_t *length) {
    png_image image = {
        .version = PNG_IMAGE_VERSION, .width = (png_uint_32)width, .height = (png_uint_32)height,
        .format = PNG_FORMAT_RGB, .flags = PNG_IMAGE_FLAG_FAST,
    };
    png_alloc_size_t size = PNG_IMAGE_PNG_SIZE_MAX(image);
    uint8_t *png = malloc(size);
    if (png && png_image_write_to_memory(&image, png, &size, 0, pixels, 0, NULL)) {
        *length = size;
        return png;
    }
    free(png);
    return NULL;
}
