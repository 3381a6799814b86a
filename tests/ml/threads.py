import io

from PIL import Image
from sklearn.datasets import load_sample_image

from ml.conversation import Comment, Thread

POST = {
    "title": "Which chain oil for a winter commute?",
    "text": "My bike chain rusts within a week on salted roads. What do you all use on yours?",
}
ANSWER = "Use a wet lube, and wipe the chain down after every ride."
INSULT = "You are a stupid idiot and nobody here wants you."
THREAT = "Say that again and I will find you and break your legs."
SPAM = "Make $5000 a week from home! Click here http://cash.example/win and subscribe to my channel"
STRAY = "Did anyone watch the football last night? The referee ruined the whole match."


def thread_of(*texts, chained=False, **fields):
    comments = [
        Comment(id=f"c{number}", text=text, parent_id=f"c{number - 1}" if chained and number else "")
        for number, text in enumerate(texts)
    ]
    return Thread(**{"id": "t", **POST, **fields}, comments=comments)


def judged(scorer, *texts, **fields):
    return scorer.score([thread_of(*texts, **fields)], photo)[0].comments


def photo(name):
    if name not in ("china.jpg", "flower.jpg"):
        return b"not an image"
    Image.fromarray(load_sample_image(name)).save(file := io.BytesIO(), "JPEG")
    return file.getvalue()


def numbers(scores):
    parts = [scores.off_topic, scores.new_topic, scores.spam, scores.toxic, scores.attack_forecast]
    return [*parts, *scores.harm_levels, *scores.targets.values(), *scores.forecast.values()]
