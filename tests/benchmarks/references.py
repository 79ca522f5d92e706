"""What `judge` is compared with: python -m tests.benchmarks.references decode|stock FILE...

Both run on one thread, as `judge` does, which is their cheapest in CPU time. They print the frame count.
"""

import sys

import av


def decode(path):
    """The floor: every frame is decoded, and none is converted or looked at."""
    with av.open(path) as container:
        container.streams.video[0].codec_context.thread_count = 1
        yield from container.decode(video=0)


def stock(path):
    """The obvious way: MediaPipe's hand tracking and Canny contours on every frame."""
    import cv2
    import mediapipe
    from av.video.reformatter import VideoReformatter

    from vision.detect.hands.weights import load_weights

    cv2.setNumThreads(1)
    vision, converter = mediapipe.tasks.vision, VideoReformatter()
    options = vision.HandLandmarkerOptions(
        mediapipe.tasks.BaseOptions(model_asset_buffer=load_weights(None, lambda _: None).bundle),
        running_mode=vision.RunningMode.VIDEO,
    )
    with vision.HandLandmarker.create_from_options(options) as tracker:
        time_ms = -1
        for frame in decode(path):
            time_ms = max(time_ms + 1, round(frame.time * 1000))  # real files repeat timestamps
            rgb = converter.reformat(frame, format="rgb24", threads=1).to_ndarray()
            image = mediapipe.Image(mediapipe.ImageFormat.SRGB, rgb)
            hands = tracker.detect_for_video(image, time_ms)
            edges = cv2.Canny(cv2.cvtColor(rgb, cv2.COLOR_RGB2GRAY), 50, 150)
            yield hands, cv2.findContours(edges, cv2.RETR_LIST, cv2.CHAIN_APPROX_SIMPLE)


if __name__ == "__main__":
    work = {"decode": decode, "stock": stock}[sys.argv[1]]
    print(sum(1 for path in sys.argv[2:] for _ in work(path)))
