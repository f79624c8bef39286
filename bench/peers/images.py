"""Each peer takes a batch of RGB bytes to a new batch, one image at a time, with OpenCV's own threads on."""

import random

import albumentations as A
import cv2
import numpy as np
from PIL import Image, ImageEnhance, ImageOps

CONSTANT = {"border_mode": cv2.BORDER_CONSTANT, "value": 0}


def batch_of(data):
    side = round((data.x.shape[1] / 3) ** 0.5)
    return data.x.astype(np.uint8).reshape(-1, side, side, 3)


def surveyed(data):
    """As many images as the sample has rows, in the shape that bench/survey/images.ts gives its kind."""
    shape = {2: (28, 28, 1), 17: (37, 45, 3)}[data.x.shape[1]]
    return np.random.default_rng(1).integers(40, 216, (len(data.x), *shape), np.uint8)


def each(images, change):
    shape = change(images[0]).shape

    def call():
        result = np.empty((len(images), *shape), np.uint8)
        for index, image in enumerate(images):
            result[index] = change(image)
        return result

    return call


def albumentations(data, operation, survey=False):
    """Where several transforms do a job, this is the fastest. None is wrapped in Compose, which would only add time."""
    images = surveyed(data) if survey else batch_of(data)
    side = images.shape[1]
    transform = {
        "horizontalFlip": lambda: A.HorizontalFlip(),
        "verticalFlip": lambda: A.VerticalFlip(),
        "quarterTurn": lambda: A.RandomRotate90(),
        "randomCrop": lambda: A.RandomCrop(side * 7 // 8, side * 7 // 8),
        "translate": lambda: A.ShiftScaleRotate(0.1, 0, 0, interpolation=cv2.INTER_NEAREST, **CONSTANT),
        "rotate": lambda: A.Rotate(15, **CONSTANT),
        "scale": lambda: A.ShiftScaleRotate(0, 0.1, 0, **CONSTANT),
        "affine": lambda: A.ShiftScaleRotate(0.1, 0.1, 15, **CONSTANT),
        "perspective": lambda: A.Perspective(),
        "elastic": lambda: A.GridDistortion(4, **CONSTANT),
        "brightness": lambda: A.ColorJitter(0.3, 0, 0, 0),
        "contrast": lambda: A.ColorJitter(0, 0.3, 0, 0),
        "saturation": lambda: A.ColorJitter(0, 0, 0.4, 0),
        "equalize": lambda: A.Equalize(),
        "blur": lambda: A.GaussianBlur((7, 7), (1, 1)),
        "gaussianNoise": lambda: A.GaussNoise(),
        "cutout": lambda: A.CoarseDropout(1, side // 2, side // 2),
        "resize": lambda: A.Resize(side // 2, side // 2),
        "sharpness": lambda: A.Sharpen(),
        "invert": lambda: A.InvertImg(),
        "solarize": lambda: A.Solarize(),
        "posterize": lambda: A.Posterize(),
        "stylize": lambda: A.FDA(list(images), (0.05, 0.05), read_fn=lambda image: image),
    }[operation]()
    return each(images, lambda image: transform(image=image, force_apply=True)["image"])


def opencv(data, operation):
    """What albumentations lacks, or does slowly, in direct calls. These leave the labels out."""
    images = batch_of(data)
    side = images.shape[1]
    noise = np.empty(images.shape[1:], np.int16)

    def gaussianNoise(image):
        return cv2.add(image, cv2.randn(noise, (0, 0, 0), (9, 9, 9)), dtype=cv2.CV_8U)

    def mixup(image):
        share = random.betavariate(0.2, 0.2)
        return cv2.addWeighted(image, share, random.choice(images), 1 - share, 0)

    def cutmix(image):
        half = round(side * random.random() ** 0.5 / 2)
        patch = tuple(slice(max(center - half, 0), center + half) for center in random.choices(range(side), k=2))
        result = image.copy()
        result[patch] = random.choice(images)[patch]
        return result

    def mosaic(image):
        x, y = (round(side * random.uniform(0.3, 0.7)) for _ in range(2))
        result = np.empty_like(image)
        for corner in (result[:y, :x], result[:y, x:], result[y:, :x], result[y:, x:]):
            cv2.resize(random.choice(images), corner.shape[1::-1], corner)
        return result

    return each(images, locals()[operation])


def pillow(data, operation):
    """RandAugment's two operations at magnitude 9, as torchvision makes them of Pillow, but bilinear like ours."""
    images = batch_of(data)
    shift = int(0.3 * images.shape[1] * 150 / 331)

    def warp(*matrix):
        return lambda image: image.transform(image.size, Image.AFFINE, matrix, Image.BILINEAR)

    def enhance(kind):
        return lambda image: kind(image).enhance(random.choice([0.73, 1.27]))

    moves = [
        lambda image: image,
        warp(1, 0.09, 0, 0, 1, 0),
        warp(1, 0, 0, 0.09, 1, 0),
        lambda image: image.rotate(0, translate=(shift, 0)),
        lambda image: image.rotate(0, translate=(0, shift)),
        lambda image: image.rotate(9, Image.BILINEAR),
        *map(enhance, [ImageEnhance.Brightness, ImageEnhance.Color, ImageEnhance.Contrast, ImageEnhance.Sharpness]),
        lambda image: ImageOps.posterize(image, 7),
        lambda image: ImageOps.solarize(image, 178),
        ImageOps.autocontrast,
        ImageOps.equalize,
    ]
    return each(images, lambda image: np.asarray(random.choice(moves)(random.choice(moves)(Image.fromarray(image)))))
