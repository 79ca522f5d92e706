"""The one mask through which every picture and video leaves. It fails closed."""
