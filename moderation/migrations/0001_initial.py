import django.db.models.deletion
import django.utils.timezone
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="Comment",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("external_id", models.CharField(max_length=500)),
                ("parent_external_id", models.CharField(blank=True, max_length=500)),
                ("position", models.PositiveIntegerField()),
                ("author", models.CharField(blank=True, max_length=500)),
                ("text", models.TextField(blank=True)),
                ("votes", models.IntegerField(null=True)),
                ("deleted", models.BooleanField(default=False)),
                ("created_at", models.DateTimeField(null=True)),
                ("imported_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("revision", models.PositiveIntegerField(default=1)),
                (
                    "scoring",
                    models.PositiveSmallIntegerField(
                        choices=[(0, "Waiting"), (1, "Scored"), (2, "Failed")], default=0
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Community",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("name", models.CharField(max_length=200, unique=True)),
                ("thresholds", models.JSONField(blank=True, default=dict)),
                ("muted_reasons", models.JSONField(blank=True, default=list)),
                ("trusted_authors", models.JSONField(blank=True, default=list)),
                ("fetch_images", models.BooleanField(default=False)),
            ],
            options={
                "ordering": ["name"],
            },
        ),
        migrations.CreateModel(
            name="Image",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("digest", models.CharField(max_length=64, unique=True)),
                ("file", models.FileField(upload_to="images")),
                ("thumbnail", models.FileField(upload_to="thumbnails")),
                ("width", models.PositiveIntegerField()),
                ("height", models.PositiveIntegerField()),
                ("caption", models.TextField(blank=True)),
            ],
        ),
        migrations.CreateModel(
            name="Thread",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("source", models.CharField(max_length=200)),
                ("external_id", models.CharField(max_length=500)),
                ("title", models.TextField(blank=True)),
                ("text", models.TextField(blank=True)),
                ("author", models.CharField(blank=True, max_length=500)),
                ("url", models.TextField(blank=True)),
                ("created_at", models.DateTimeField(null=True)),
                ("imported_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("flat", models.BooleanField(default=False)),
                ("is_example", models.BooleanField(default=False)),
                ("comment_count", models.PositiveIntegerField(default=0)),
                ("expected_comments", models.PositiveIntegerField(null=True)),
                (
                    "community",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="threads",
                        to="moderation.community",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="CommentScore",
            fields=[
                (
                    "comment",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="score",
                        serialize=False,
                        to="moderation.comment",
                    ),
                ),
                ("model", models.CharField(max_length=100)),
                ("scored_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("derailed", models.FloatField(null=True)),
                ("off_topic", models.FloatField(null=True)),
                ("new_topic", models.FloatField(null=True)),
                ("spam", models.FloatField(null=True)),
                ("toxic", models.FloatField(null=True)),
                ("harm_levels", models.JSONField(null=True)),
                ("targets", models.JSONField(null=True)),
                ("forecast", models.JSONField(null=True)),
                ("attack_forecast", models.FloatField(null=True)),
                ("explanation", models.JSONField(null=True)),
                ("context", models.JSONField(null=True)),
            ],
        ),
        migrations.CreateModel(
            name="AuditEntry",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("at", models.DateTimeField(default=django.utils.timezone.now)),
                ("action", models.CharField(max_length=50)),
                ("summary", models.TextField()),
                ("details", models.JSONField(default=dict)),
                (
                    "actor",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "community",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="audit_entries",
                        to="moderation.community",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="EarlierText",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("text", models.TextField(blank=True)),
                ("replaced_at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "comment",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="earlier_texts",
                        to="moderation.comment",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="ThreadScore",
            fields=[
                (
                    "thread",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="score",
                        serialize=False,
                        to="moderation.thread",
                    ),
                ),
                ("model", models.CharField(max_length=100)),
                ("scored_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("collaborative", models.FloatField(db_index=True, null=True)),
                ("behaviours", models.JSONField(null=True)),
                ("evidence", models.JSONField(default=dict)),
            ],
        ),
        migrations.AddField(
            model_name="comment",
            name="thread",
            field=models.ForeignKey(
                db_index=False,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="comments",
                to="moderation.thread",
            ),
        ),
        migrations.CreateModel(
            name="Attachment",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("reference", models.TextField()),
                (
                    "comment",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="attachments",
                        to="moderation.comment",
                    ),
                ),
                (
                    "image",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="attachments",
                        to="moderation.image",
                    ),
                ),
                (
                    "thread",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="attachments",
                        to="moderation.thread",
                    ),
                ),
            ],
            options={
                "ordering": ["pk"],
            },
        ),
        migrations.CreateModel(
            name="Membership",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "role",
                    models.PositiveSmallIntegerField(choices=[(1, "Viewer"), (2, "Moderator"), (3, "Admin")]),
                ),
                (
                    "community",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="memberships",
                        to="moderation.community",
                    ),
                ),
                (
                    "user",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="memberships",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(fields=("community", "user"), name="one_role_per_community")
                ],
            },
        ),
        migrations.CreateModel(
            name="Rule",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("number", models.PositiveSmallIntegerField()),
                ("title", models.CharField(max_length=200)),
                ("implied_label", models.CharField(blank=True, max_length=20)),
                (
                    "community",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="rules",
                        to="moderation.community",
                    ),
                ),
            ],
            options={
                "ordering": ["number"],
                "constraints": [
                    models.UniqueConstraint(fields=("community", "number"), name="one_rule_per_number")
                ],
            },
        ),
        migrations.AddConstraint(
            model_name="thread",
            constraint=models.UniqueConstraint(
                fields=("community", "source", "external_id"), name="one_thread_per_id"
            ),
        ),
        migrations.AddConstraint(
            model_name="comment",
            constraint=models.UniqueConstraint(fields=("thread", "external_id"), name="one_comment_per_id"),
        ),
    ]
